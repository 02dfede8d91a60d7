package sitefile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
)

const (
	maxNesting  = 100 // of elements, which bounds the recursion
	maxEntities = 100
)

var (
	// entityPattern matches an entity's declaration, with its text only if that is plain.
	entityPattern = regexp.MustCompile(`<!ENTITY\s+(?:([^\s%]+)\s+("[^"&<%]*"|'[^'&<%]*')\s*>)?`)
	// urlPattern wants two letters of a scheme, so that C:\conf is a path.
	urlPattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+:`)
)

type xmlReader struct {
	*loader
	document
	decoder *xml.Decoder
	depth   int
	inValue bool // reading has entered a <value> and not left it
}

func (l *loader) loadXML(doc document) error {
	r := &xmlReader{loader: l, document: doc, decoder: xml.NewDecoder(bytes.NewReader(doc.content))}
	r.decoder.Entity = map[string]string{}
	r.decoder.CharsetReader = charset.NewReaderLabel
	if doc.decoded {
		r.decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	}
	if err := r.readDocument(); err != nil {
		line, _ := r.decoder.InputPos()
		return fmt.Errorf("line %d: %w", line, r.explainSyntax(err))
	}
	return nil
}

// explainSyntax words the decoder's commonest complaints as a cause and a fix. Within a value
// they would otherwise quote a piece of it, and it may be a password.
func (r *xmlReader) explainSyntax(err error) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(syntax.Msg, "character entity"):
		return errors.New("an & that starts no known entity; write it as &amp;")
	case strings.Contains(syntax.Msg, "UTF-8"):
		return errors.New("the text is not UTF-8; save it as UTF-8, or name its encoding in the XML declaration")
	case strings.Contains(syntax.Msg, "U+0000"):
		return errors.New("the text holds a NUL, as UTF-16 without a byte order mark does; save it as UTF-8")
	case strings.Contains(syntax.Msg, "unexpected EOF"):
		return errors.New("the XML ends before its elements are closed")
	case r.inValue && !strings.Contains(syntax.Msg, "illegal character"):
		return errors.New("a <value> is not closed, or holds a <; close it with </value>, or write the < as &lt;")
	default:
		return errors.New("malformed XML: " + syntax.Msg)
	}
}

func (r *xmlReader) readDocument() error {
	sawRoot := false
	for {
		token, err := r.decoder.Token()
		if errors.Is(err, io.EOF) {
			if !sawRoot {
				return errors.New("no <configuration> element")
			}
			return nil
		}
		switch token := token.(type) {
		case xml.Directive:
			err = r.declareEntities(token)
		case xml.CharData:
			if trim(string(token)) != "" {
				err = errors.New("text outside <configuration>; this is not Hadoop XML, or is not saved in the encoding that it declares")
			}
		case xml.StartElement:
			err = r.readRoot(token, sawRoot)
			sawRoot = true
		}
		if err != nil {
			return err
		}
	}
}

func (r *xmlReader) readRoot(root xml.StartElement, second bool) error {
	included := len(r.reading) > 1
	switch name := root.Name.Local; {
	case second:
		return fmt.Errorf("<%s> follows the end of the configuration; move it inside <configuration>", name)
	case name == "configuration", name == "property" && included:
		return r.readElement(root)
	default:
		return fmt.Errorf("the root element is <%s>, and Hadoop's is <configuration>", name)
	}
}

func (r *xmlReader) declareEntities(doctype []byte) error {
	for i, match := range entityPattern.FindAllSubmatch(doctype, -1) {
		name, quoted := string(match[1]), match[2]
		if name == "" {
			return errors.New("only entities of plain text are read, never external ones; use <xi:include> for a file")
		}
		if i == maxEntities {
			return fmt.Errorf("more than %d entities are declared", maxEntities)
		}
		if err := r.spend(len(quoted) * bytes.Count(r.content, []byte("&"+name+";"))); err != nil {
			return err
		}
		r.decoder.Entity[name] = string(quoted[1 : len(quoted)-1])
	}
	return nil
}

// readElement looks for properties and includes at any depth, as Hadoop does.
func (r *xmlReader) readElement(start xml.StartElement) error {
	switch start.Name.Local {
	case "property":
		return r.readProperty(start)
	case "include":
		return r.readInclude(start)
	default:
		return r.readChildren(r.readElement, io.Discard)
	}
}

// readChildren consumes the rest of the open element. visit must consume each child.
func (r *xmlReader) readChildren(visit func(xml.StartElement) error, text io.Writer) error {
	r.depth++
	if r.depth > maxNesting {
		return fmt.Errorf("elements are nested more than %d deep", maxNesting)
	}
	defer func() { r.depth-- }()
	for {
		token, err := r.decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = visit(token)
		case xml.CharData:
			_, err = text.Write(token)
		case xml.EndElement:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (r *xmlReader) readText(text *strings.Builder) error {
	return r.readChildren(func(xml.StartElement) error { return r.readText(text) }, text)
}

func (r *xmlReader) readProperty(start xml.StartElement) error {
	fields := attributes(start)
	err := r.readChildren(func(child xml.StartElement) error {
		if child.Name.Local == "property" {
			return errors.New("a <property> starts inside another; close the first with </property>")
		}
		var text strings.Builder
		r.inValue = child.Name.Local == "value"
		err := r.readText(&text)
		r.inValue = r.inValue && err != nil
		if text.Len() > 0 { // to Hadoop, an empty <value> is no value
			fields[child.Name.Local] = text.String()
		}
		return err
	}, io.Discard)

	name := trim(fields["name"])
	if err != nil || name == "" {
		return err
	}
	if value, ok := fields["value"]; ok {
		r.site.set(name, value)
	}
	if fields["final"] == "true" {
		r.site.final[name] = true
	}
	return nil
}

func attributes(start xml.StartElement) map[string]string {
	byName := map[string]string{}
	for _, attribute := range start.Attr {
		byName[attribute.Name.Local] = attribute.Value
	}
	return byName
}

func (r *xmlReader) readInclude(start xml.StartElement) error {
	path, err := r.includedPath(attributes(start)["href"])
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		if err := r.loadFile(path); err != nil {
			return err
		}
		return r.readText(new(strings.Builder)) // The fallback is not needed.
	}

	hasFallback := false
	err = r.readChildren(func(child xml.StartElement) error {
		hasFallback = hasFallback || child.Name.Local == "fallback"
		return r.readElement(child)
	}, io.Discard)
	if err == nil && !hasFallback {
		return fmt.Errorf("the included file %s does not exist; add <xi:fallback/> if it is optional", path)
	}
	return err
}

func (r *xmlReader) includedPath(href string) (string, error) {
	switch {
	case href == "":
		return "", errors.New("an include has no href")
	case r.path == "":
		return "", fmt.Errorf("the include of %q cannot be followed from text; list the file in the provider's site_files, "+
			"or remove the include and merge the results of the two files", href)
	case urlPattern.MatchString(href):
		address, err := url.Parse(href)
		if err != nil || address.Scheme != "file" || address.Host != "" && address.Host != "localhost" {
			return "", fmt.Errorf("the include of %q is not a local file; download it and include the copy", href)
		}
		href = address.Opaque + address.Path
	}
	if filepath.IsAbs(href) {
		return href, nil
	}
	return filepath.Join(filepath.Dir(r.path), href), nil
}
