package secret

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"
)

// ErrOtherSecret means that no generation of the secret decrypts a value.
var ErrOtherSecret = errors.New("the stored value was encrypted with another secret")

// Sealed is a value encrypted for one owner, so that it is of no use in another's record.
type Sealed[T any] []byte

// Seal encrypts the value.
func Seal[T any](s Secret, owner string, value T) (Sealed[T], error) {
	plain, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return s.encrypt(plain, owner), nil
}

// Open decrypts the value, whichever generation encrypted it.
func (sealed Sealed[T]) Open(s Secret, owner string) (value T, err error) {
	plain, _, err := s.decrypt(sealed, owner)
	if err != nil {
		return value, err
	}
	err = json.Unmarshal(plain, &value)
	return value, err
}

// Renew encrypts the value anew if a replaced generation encrypted it, and reports whether it did.
// It leaves alone a value that is empty, or that it cannot decrypt.
func (sealed *Sealed[T]) Renew(s Secret, owner string) bool {
	plain, by, err := s.decrypt(*sealed, owner)
	if err != nil || by >= s.Generation() {
		return false
	}
	*sealed = s.encrypt(plain, owner)
	return true
}

const encryption = "encryption"

func (s Secret) encrypt(plain []byte, owner string) []byte {
	return aead(s.Key(encryption)).Seal(nil, nil, plain, []byte(owner))
}

func (s Secret) decrypt(sealed []byte, owner string) (plain []byte, by int, err error) {
	for i, g := range slices.Backward(s.generations()) {
		plain, err := aead(g.key(encryption)).Open(nil, nil, sealed, []byte(owner))
		if err == nil {
			return plain, i, nil
		}
	}
	return nil, 0, ErrOtherSecret
}

func aead(key []byte) cipher.AEAD {
	// Neither call can fail with a 32-byte key.
	block, _ := aes.NewCipher(key)
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	return gcm
}

// AfterRotation turns the renewal of a domain's sealed values into a task for every minute. It runs
// through the hour after a rotation, and once in any later process. Until the first rotation it costs nothing.
func (s Secret) AfterRotation(renew func(context.Context) error) func(context.Context) error {
	var finished atomic.Int64
	return func(ctx context.Context) error {
		if s.Generation() == int(finished.Load()) {
			return nil
		}
		inForce := current(s.generations(), s.now().Add(-Overlap))
		if err := renew(ctx); err != nil {
			return err
		}
		finished.Store(int64(inForce))
		return nil
	}
}
