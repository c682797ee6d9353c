// Command tlogverify is the peer of "vitakyc audit verify": it holds an export's entries against its checkpoint with
// Go's transparency-log packages, as a stream and in constant memory, and prints how many there are.
//
//	tlogverify EXPORT_FOLDER VERIFIER_KEY
package main

import (
	"bufio"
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

// Only the tree's right edge is kept, which is faster than tlog.StoredHashes and its table of every node.
func root(lines *bufio.Scanner) (size int, hash tlog.Hash) {
	var edge []tlog.Hash
	for ; lines.Scan(); size++ {
		hash = tlog.RecordHash(lines.Bytes())
		for position := size; position&1 == 1; position >>= 1 {
			hash, edge = tlog.NodeHash(edge[len(edge)-1], hash), edge[:len(edge)-1]
		}
		edge = append(edge, hash)
	}
	must(0, lines.Err())
	for position := len(edge) - 2; position >= 0; position-- {
		hash = tlog.NodeHash(edge[position], hash)
	}
	return size, hash
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: tlogverify EXPORT_FOLDER VERIFIER_KEY")
	}
	verifier := must(note.NewVerifier(os.Args[2]))
	signed := must(os.ReadFile(filepath.Join(os.Args[1], "checkpoint")))
	checkpoint := must(note.Open(signed, note.VerifierList(verifier)))
	lines := bufio.NewScanner(must(os.Open(filepath.Join(os.Args[1], "entries.jsonl"))))
	lines.Buffer(make([]byte, 256<<10), 1<<20)
	size, hash := root(lines)
	if expected := fmt.Sprintf("%s\n%d\n%s\n", verifier.Name(), size, hash); !strings.HasPrefix(checkpoint.Text, expected) {
		log.Fatalf("the entries give %q, but the checkpoint is %q", expected, checkpoint.Text)
	}
	fmt.Println(size)
}
