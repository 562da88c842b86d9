package web

import (
	"context"
	"embed"
	"encoding/hex"
	"hash/crc32"
	"io/fs"
	"path"
	"sync"

	"lunas/shared/platform/reject"
)

//go:embed assets
var assets embed.FS

// assetTypes is spelled out because Lambda's runtime has no table of them.
var assetTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

// assetVersion changes with any asset. It is part of their addresses, so a browser may keep them for good.
var assetVersion = sync.OnceValue(func() string {
	sum := crc32.NewIEEE()                  // quick, since every page's cold start waits for it
	names, _ := fs.Glob(assets, "assets/*") // embedded files are always there
	for _, name := range names {
		content, _ := assets.ReadFile(name)
		_, _ = sum.Write(content) // it never fails
	}
	return hex.EncodeToString(sum.Sum(nil))
})

func serveAsset(_ context.Context, in *struct {
	Browser
	Version string `path:"version" doc:"Changes with any asset, so that a browser may keep them."`
	File    string `path:"file" doc:"The file's name."`
}) (*Reply, error) {
	content, err := assets.ReadFile("assets/" + in.File)
	if err != nil {
		return nil, reject.Missing("asset", in.File)
	}
	r, err := in.send(assetTypes[path.Ext(in.File)], content)
	if err == nil && in.Version == assetVersion() { // during a deploy, a page may ask for another
		r.Cache = "public, max-age=31536000, immutable"
	}
	return r, err
}
