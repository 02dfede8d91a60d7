// Command writelist writes the manual's list of checks from their doc comments. `make generate` runs it in the project's root.
package main

import (
	"log"
	"os"
)

const pageFile = "templates/guides/checks.md.tmpl"

func main() {
	log.SetFlags(0)
	page, err := render(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(pageFile, []byte(page), 0o644); err != nil {
		log.Fatal(err)
	}
}
