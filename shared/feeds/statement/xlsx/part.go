package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// The decoder holds a whole tag or text, and every open element. Real workbooks are far below these bounds.
const (
	maxTokenBytes = 256 << 10
	maxDepth      = 64
)

// part is one XML file of the archive, read a token at a time.
type part struct {
	name    string
	book    *Book
	input   io.LimitedReader
	decoder *xml.Decoder
	depth   int
}

// walk calls visit for each element of a part that has one of the names. What visit leaves unread is walked too.
func (b *Book) walk(name string, visit func(*part, xml.StartElement) error, elements ...string) error {
	at := slices.IndexFunc(b.archive.File, func(file *zip.File) bool { return strings.EqualFold(archivePath(file.Name), name) })
	if at < 0 {
		return fmt.Errorf("it has no part %s", name)
	}
	// The size can be trusted: zip fails a part that turns out longer than it says.
	file := b.archive.File[at]
	if file.UncompressedSize64 > MaxUnzippedBytes-b.unzippedBytes {
		return ErrTooLarge
	}
	b.unzippedBytes += file.UncompressedSize64
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()

	p := &part{name: name, book: b, input: io.LimitedReader{R: content}}
	p.decoder = xml.NewDecoder(&p.input)
	for {
		token, err := p.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok && slices.Contains(elements, start.Name.Local) {
			if err := visit(p, start); err != nil {
				return err
			}
		}
	}
}

func archivePath(name string) string {
	return strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/")
}

func (p *part) next() (xml.Token, error) {
	p.input.N = maxTokenBytes
	token, err := p.decoder.Token()
	if p.input.N == 0 {
		return nil, fmt.Errorf("%s has a tag or a text of over %d KB", p.name, maxTokenBytes>>10)
	}
	switch token.(type) {
	case xml.StartElement:
		p.depth++
		p.book.elements++
	case xml.EndElement:
		p.depth--
	}
	switch {
	case p.depth > maxDepth:
		return nil, fmt.Errorf("%s nests its elements over %d deep", p.name, maxDepth)
	case p.book.elements > maxElements:
		return nil, ErrTooLarge
	}
	return token, err
}

// text reads to the end of the open cell or shared string, and returns its value.
// It leaves out a formula, and the guide to pronunciation that may follow a string.
func (p *part) text() (string, error) {
	var (
		text              []byte
		inValue, phonetic bool
	)
	for depth := p.depth; p.depth >= depth; {
		token, err := p.next()
		if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			phonetic = phonetic || token.Name.Local == "rPh"
			inValue = !phonetic && (token.Name.Local == "v" || token.Name.Local == "t")
		case xml.EndElement:
			inValue = false
		case xml.CharData:
			if inValue {
				text = append(text, token...)
			}
		}
		if len(text) > maxTokenBytes {
			return "", fmt.Errorf("%s has a cell of over %d KB", p.name, maxTokenBytes>>10)
		}
	}
	return unescape(string(text)), nil
}

// relationships calls found with the id, the kind and the path of each part that a part refers to.
func (b *Book) relationships(of string, found func(id, kind, target string)) error {
	folder, file := path.Split(of)
	return b.walk(folder+"_rels/"+file+".rels", func(_ *part, link xml.StartElement) error {
		target := attribute(link, "Target")
		if !path.IsAbs(target) {
			target = path.Join(folder, target)
		}
		found(attribute(link, "Id"), path.Base(attribute(link, "Type")), archivePath(target))
		return nil
	}, "Relationship")
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
