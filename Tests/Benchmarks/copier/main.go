// Command copier writes the rows of many cases, in the binary form of PostgreSQL's COPY. It reads its plan as JSON
// on standard input; many_cases.py makes it. The same plan gives the same people for either table.
package main

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"math/rand"
	"os"
	"time"
)

// A case that was made through the API. Shared is its record, less the opening brace and what is personal.
type model struct {
	Shared, Status, Product, MasterKey, Reason, Risk string
	Expires, Entry                                   int64
	Awaits                                           bool
	Weight                                           float64
}

// Word is the form under which the Latin spelling is searched for.
type name struct{ Latin, Word, Arabic string }

type plan struct {
	Table                     string
	Count, Open, Start, Step  int64
	Master, Integrity, Lookup []byte
	Closed, Waiting           []model
	Men, Women, Families      []name
}

// framed is also a row of COPY's binary form, which frames its fields in the same way.
func framed(values ...any) (out []byte) {
	for _, value := range values {
		switch value := value.(type) {
		case nil:
			out = append(out, 0xFF, 0xFF, 0xFF, 0xFF)
		case int64:
			out = binary.BigEndian.AppendUint64(append(out, 0, 0, 0, 8), uint64(value))
		case string:
			out = append(binary.BigEndian.AppendUint32(out, uint32(len(value))), value...)
		case []byte:
			out = append(binary.BigEndian.AppendUint32(out, uint32(len(value))), value...)
		default:
			log.Fatalf("cannot frame a %T", value)
		}
	}
	return out
}

func mac(key []byte, values ...any) []byte {
	digest := hmac.New(sha256.New, key)
	digest.Write(framed(values...))
	return digest.Sum(nil)
}

func seal(key, nonce, content []byte, place ...any) []byte {
	block, _ := aes.NewCipher(key)
	mode, _ := cipher.NewGCM(block)
	return mode.Seal(nonce[:12:12], nonce[:12], content, framed(place...))
}

func instant(milliseconds int64) any {
	if milliseconds < 0 {
		return nil
	}
	return (milliseconds - 946_684_800_000) * 1000
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func picker[Item any](chance *rand.Rand, items []Item, weight func(int) float64) func() Item {
	sum := 0.0
	for position := range items {
		sum += weight(position)
	}
	return func() Item {
		position, left := 0, chance.Float64()*sum
		for ; position < len(items)-1 && left >= weight(position); position++ {
			left -= weight(position)
		}
		return items[position]
	}
}

type person struct {
	model
	id, birth, document, phone string
	given, family              name
	opened, submitted          int64
}

func (who person) session(plan *plan) []byte {
	secret, owner := mac(plan.Master, "secret", who.id), mac(plan.Lookup, "owner", who.id)
	record := fmt.Sprintf(
		`{"id":%q,"owner":%[1]q,"opened":%d,"submitted":%d,"document_number":%q,"phone":%q,"holder":[%q,%q,%q,%q,%q],%s`,
		who.id, who.opened, who.submitted, who.document, who.phone,
		who.given.Latin, who.family.Latin, who.birth, who.given.Arabic, who.family.Arabic, who.Shared)
	sealed := seal(mac(secret, "encryption"), owner, []byte(record), "record", who.id)
	since, awaits := int64(-1), int64(0)
	if who.Reason != "" {
		since = who.submitted
	}
	if who.Awaits {
		awaits = 1
	}
	proof := mac(plan.Integrity, "session row", who.id, who.Status, who.Product, owner, int64(1), who.opened,
		who.Expires, who.submitted, who.Entry, sealed, who.Reason, since, who.Risk, awaits)
	return append([]byte{0, 17}, framed(who.id, who.Status, who.Product, owner, int64(1), instant(who.opened),
		instant(who.Expires), instant(who.submitted), who.Entry, sealed, orNull(who.Reason), instant(since),
		orNull(who.Risk), []byte{byte(awaits)}, proof, who.MasterKey,
		seal(plan.Master, owner, secret, "session key", who.id))...)
}

func (who person) marks(plan *plan) (rows []byte) {
	for mark := range map[[2]string]bool{
		{"name", who.given.Word}: true, {"name", who.given.Arabic}: true, {"name", who.family.Word}: true,
		{"name", who.family.Arabic}: true, {"birth", who.birth}: true, {"document", who.document}: true,
		{"phone", who.phone}: true,
	} {
		digest := mac(plan.Lookup, "mark", mark[0], mark[1])[:16]
		rows = append(append(rows, 0, 3), framed(digest, instant(who.opened), who.id)...)
	}
	return rows
}

func main() {
	var plan plan
	if err := json.NewDecoder(os.Stdin).Decode(&plan); err != nil {
		log.Fatal(err)
	}
	chance := rand.New(rand.NewSource(9))
	// Zipf's law, under which about one man in five has the first given name.
	byRank := func(position int) float64 { return 1 / float64(position+1) }
	given := []func() name{picker(chance, plan.Men, byRank), picker(chance, plan.Women, byRank)}
	family := picker(chance, plan.Families, byRank)
	kind := picker(chance, plan.Closed, func(position int) float64 { return plan.Closed[position].Weight })

	out := bufio.NewWriterSize(os.Stdout, 1<<20)
	out.WriteString("PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00")
	for number := int64(0); number < plan.Count; number++ {
		if number == plan.Count-plan.Open {
			kind = picker(chance, plan.Waiting, func(position int) float64 { return plan.Waiting[position].Weight })
		}
		submitted := plan.Start + number*plan.Step
		who := person{
			model: kind(), id: fmt.Sprintf("ksn_%016x%04x", chance.Uint64(), number&0xFFFF),
			birth:    time.Date(1950, 1, 1+chance.Intn(20_000), 0, 0, 0, 0, time.UTC).Format("2006-01-02"),
			document: fmt.Sprintf("%08d", number), phone: fmt.Sprintf("+216%d", 90_000_000+number),
			given: given[chance.Intn(2)](), family: family(), opened: submitted - 300_000, submitted: submitted,
		}
		if plan.Table == "marks" {
			out.Write(who.marks(&plan))
		} else {
			out.Write(who.session(&plan))
		}
	}
	out.WriteString("\xff\xff")
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
