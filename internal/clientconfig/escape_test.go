package clientconfig

import (
	"flag"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/sitefile"
	"terraform-provider-metastore/internal/textcheck"
)

// checkEscaping runs a property on a fixed seed, unless -rapid.seed gives another.
func checkEscaping(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// hostileText mixes any text that CheckText lets through with the pieces that some format gives a meaning.
var hostileText = rapid.Map(rapid.SliceOfN(rapid.OneOf(
	rapid.SampledFrom([]string{
		"&", "<", "]]>", "&amp;", `"`, "'", "`", `\`, `\u00`, "=", ":", "#", "!", " ", "\t", "\n", "\r", "$x", "$(x)", "*", "~", "%41", "?", "é", "😀",
	}),
	rapid.StringOfN(rapid.Rune().Filter(func(r rune) bool { return textcheck.FitsXML(string(r)) }), 0, 3, -1),
), 0, 8), func(pieces []string) string { return strings.ReplaceAll(strings.Join(pieces, ""), "${", "") })

func TestSiteFilesAndPropertiesReadBack(t *testing.T) {
	// The reader trims, so the ends are held by a letter; TestPropertyValueKeepsItsLeadingSpace covers those.
	held := rapid.Map(hostileText, func(text string) string { return "a" + text + "z" })
	checkEscaping(t, func(t *rapid.T) {
		written := rapid.MapOfN(held, held, 1, 4).Draw(t, "settings")
		assertRendered(t, written, readBack(t, sitefile.ParseXML, siteXML(written)))
		assertRendered(t, written, readBack(t, sitefile.ParseProperties, javaProperties(written)))
	})
}

func TestPropertyValueKeepsItsLeadingSpace(t *testing.T) {
	assertRendered(t, `\#a=\ \u00e9 `+"\n", javaProperties(settings{"#a": " é "}))
}

func TestShellSeesTheSameArguments(t *testing.T) {
	checkEscaping(t, func(t *rapid.T) {
		c := plainClient()
		c.Spark.Conf = settings{"spark.note": hostileText.Draw(t, "value")}
		rendered, _ := c.Render()
		printed, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\0' `+rendered.SparkSubmitShell).Output()
		if err != nil {
			t.Fatalf("%s: %v", rendered.SparkSubmitShell, err)
		}
		assertRendered(t, strings.Join(rendered.SparkSubmitArgs, "\x00")+"\x00", string(printed))
	})
}

func TestHiveServerURLKeepsThePassword(t *testing.T) {
	checkEscaping(t, func(t *rapid.T) {
		password := "p" + hostileText.Draw(t, "password")
		parsed, err := url.Parse(strings.TrimPrefix(HiveServer{Host: "hs2"}.url(password), "jdbc:"))
		if err != nil {
			t.Fatalf("%v", err)
		}
		assertRendered(t, "/default;trustStorePassword="+password, parsed.Path)
	})
}
