package command

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A checkResult is what check prints. Users' scripts depend on the JSON keys.
type checkResult struct {
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []finding `json:"findings"`
}

type finding struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Severity is "error" or "warning", which are also GitHub's words.
	Severity string `json:"severity"`
	Check    string `json:"check"`
	Title    string `json:"summary"`
	Message  string `json:"message"`
}

func resultOf(found []sqlfiles.Finding) checkResult {
	result := checkResult{Findings: make([]finding, len(found))}
	for i, f := range found {
		severity, count := "error", &result.Errors
		if f.Warning {
			severity, count = "warning", &result.Warnings
		}
		*count++
		result.Findings[i] = finding{
			File: f.File, Line: f.Line, Column: f.Column, Severity: severity, Check: f.Check.Name, Title: f.Summary,
			Message: withFullStops(textcheck.RedactMessage(f.Message(problem.Remedy.InSQL))),
		}
	}
	return result
}

// withFullStops lets the paragraphs of a message stand on one line. The reader of SQL ends its own without a stop.
// A paragraph that is indented, or has several lines, is SQL or a list.
func withFullStops(message string) string {
	paragraphs := strings.Split(message, "\n\n")
	for i, text := range paragraphs {
		if text == strings.Trim(text, " .:?") && !strings.Contains(text, "\n") {
			paragraphs[i] += "."
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

var findingFormats = map[string]func(io.Writer, checkResult) error{
	"text":   eachOnALine(finding.asText),
	"github": eachOnALine(finding.asAnnotation),
	"json": func(w io.Writer, result checkResult) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	},
}

func eachOnALine(format func(finding) string) func(io.Writer, checkResult) error {
	return func(w io.Writer, result checkResult) error {
		for _, f := range result.Findings {
			if _, err := fmt.Fprintln(w, withoutControls(format(f))); err != nil {
				return err
			}
		}
		return nil
	}
}

// withoutControls spells out each control character, so that a file's name or text cannot end the line or steer a terminal.
func withoutControls(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// place begins a finding's line.
func (f finding) place() string {
	if f.File == "" {
		return ""
	}
	return ddl.Position{File: f.File, Line: f.Line, Column: f.Column}.String() + ": "
}

var paragraphBreaks = strings.NewReplacer("\n\n", " ", "\n", " ")

// asText has the form of a compiler's message, which editors know.
func (f finding) asText() string {
	return fmt.Sprintf("%s%s: %s: %s", f.place(), f.Severity, f.Title, paragraphBreaks.Replace(f.Message))
}

// The escapes of GitHub's workflow commands.
var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// asAnnotation repeats the place in the message, since a job's log shows nothing else.
func (f finding) asAnnotation() string {
	properties := "title=" + annotationProperty.Replace(f.Title)
	if f.File != "" {
		properties = fmt.Sprintf("file=%s,line=%d,col=%d,%s", annotationProperty.Replace(inRepository(f.File)), f.Line, f.Column, properties)
	}
	return fmt.Sprintf("::%s %s::%s", f.Severity, properties, annotationMessage.Replace(f.place()+f.Message))
}

// inRepository returns a file's path from the root of the checkout, wherever in that the command runs. GitHub finds a file by no other.
func inRepository(file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(file))
}
