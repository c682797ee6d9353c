// Command tlogcheck verifies an export of the whole audit log with Go's own transparency-log packages,
// which share no code with VitaKYC. It prints the checkpoint's origin and the number of entries.
//
//	tlogcheck EXPORT_FOLDER VERIFIER_KEY
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func root(leaves [][]byte) tlog.Hash {
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, index := range indexes {
			hashes = append(hashes, stored[index])
		}
		return hashes, nil
	})
	for index, leaf := range leaves {
		stored = append(stored, must(tlog.StoredHashes(int64(index), leaf, reader))...)
	}
	return must(tlog.TreeHash(int64(len(leaves)), reader))
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: tlogcheck EXPORT_FOLDER VERIFIER_KEY")
	}
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(os.Args[1], name))) }
	verifier := must(note.NewVerifier(os.Args[2]))
	checkpoint := must(note.Open(read("checkpoint"), note.VerifierList(verifier)))
	leaves := bytes.Split(bytes.TrimSuffix(read("entries.jsonl"), []byte("\n")), []byte("\n"))
	expected := fmt.Sprintf("%s\n%d\n%s\n", verifier.Name(), len(leaves), root(leaves))
	if !strings.HasPrefix(checkpoint.Text, expected) {
		log.Fatalf("the entries give %q, but the checkpoint is %q", expected, checkpoint.Text)
	}
	fmt.Println(verifier.Name(), len(leaves))
}
