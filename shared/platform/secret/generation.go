package secret

import (
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/ids"
)

const (
	minLength = 32
	// lead lets every process learn of a new generation before any uses it.
	lead = 2 * rereadAfter
	// Overlap is how long the replaced generation's signatures still count: the life of the longest token.
	Overlap = time.Hour
)

var errReplaced = errors.New("the stored secret has been replaced, not rotated; put the earlier text back")

// generation is one value of the secret. The stored text is the first value, and then a line
// "from TIME VALUE" for each rotation. Old values stay, so that an old backup can still be decrypted.
type generation struct {
	value string
	from  time.Time
}

var rotationLine = regexp.MustCompile(`\s+from (\d{4}-\S*) ?(\S*)`)

func parse(text string) ([]generation, error) {
	generations := []generation{{value: strings.TrimSpace(rotationLine.Split(text, 2)[0])}}
	for _, line := range rotationLine.FindAllStringSubmatch(text, -1) {
		from, err := time.Parse(time.RFC3339, line[1])
		if err != nil {
			return nil, fmt.Errorf("rotation %d of the secret has no readable time", len(generations))
		}
		generations = append(generations, generation{value: line[2], from: from})
	}
	if slices.ContainsFunc(generations, func(g generation) bool { return len(g.value) < minLength }) {
		return nil, fmt.Errorf("the secret must have at least %d characters", minLength)
	}
	return generations, nil
}

// continues reports whether all starts with the generations that were known.
func continues(all, known []generation) bool {
	return len(all) >= len(known) && slices.Equal(all[:len(known)], known)
}

// current returns the position of the generation in use at a time.
func current(all []generation, at time.Time) int {
	i := len(all) - 1
	for all[i].from.After(at) {
		i--
	}
	return i
}

func (g generation) key(purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, []byte(g.value), nil, purpose, 32) // fails only for far longer keys
	return key
}

// Random returns the text of a new secret.
func Random() string { return ids.Random(26) + ids.Random(26) }

// Rotation returns what to append to a stored text to rotate it, and when that takes effect.
func Rotation(now time.Time) (line string, from time.Time) {
	from = now.Add(lead).UTC().Truncate(time.Second)
	return fmt.Sprintf("\nfrom %s %s\n", from.Format(time.RFC3339), Random()), from
}
