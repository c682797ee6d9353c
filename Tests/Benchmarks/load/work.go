package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"sync/atomic"
	"time"
)

type customer struct{ session, token string }

var picture []byte

// The 503s that an upload met and went on from.
var resumed atomic.Int64

var works = map[string]func(*link, customer) error{
	"begin": begin, "step": declare, "onboard": onboard,
	"read":    func(l *link, who customer) error { return get(l, who, "", path.Base(who.session)) },
	"receipt": func(l *link, who customer) error { return get(l, who, "/receipt", path.Base(who.session)) },
	// For a peer that gives every customer the same session.
	"read-any": func(l *link, who customer) error { return get(l, who, "", "ksn_") },
	"upload": func(l *link, who customer) error {
		_, err := upload(l, who)
		return err
	},
}

const jsonBody = "Content-Type: application/json\r\n"

func get(l *link, who customer, suffix, expected string) error {
	answer, err := l.ask(200, "GET", who.session+suffix, who, "", nil)
	if err == nil && !bytes.Contains(answer, []byte(expected)) {
		return fmt.Errorf("the answer does not name %s: %s", expected, answer)
	}
	return err
}

func record(l *link, who customer, step, body string) error {
	_, err := l.ask(200, "PUT", who.session+"/steps/"+step, who, jsonBody, []byte(body))
	return err
}

// A step that repeats the last one writes nothing, so the address is new each time.
func declare(l *link, who customer) error {
	return record(l, who, "identity", `{"given_name":"Yasmine","family_name":"Ben Saïd","birth_date":"1991-07-04",`+
		`"nationality":"TN","document_type":"cin","document_number":"`+number(who)+`","phone":"20 123 456",`+
		`"address":"`+strconv.FormatInt(time.Now().UnixNano(), 10)+` rue de Carthage, Tunis"}`)
}

// The benchmark's session ids end in eight digits.
func number(who customer) string { return who.session[len(who.session)-8:] }

func begin(l *link, who customer) error {
	greeting := `{"locale":"fr","device":{"platform":"android","os_version":"14","nfc":true}}`
	if _, err := l.ask(201, "PUT", who.session, who, jsonBody, []byte(greeting)); err != nil {
		return err
	}
	if err := record(l, who, "consent", `{"version":"2026-01","accepted":true}`); err != nil {
		return err
	}
	return declare(l, who)
}

func upload(l *link, who customer) (id string, err error) {
	const tus = "Tus-Resumable: 1.0.0\r\n"
	length := fmt.Sprintf("Upload-Length: %d\r\n", len(picture))
	if _, err = l.ask(201, "POST", "/kyc/v1/uploads", who, tus+length, nil); err != nil {
		return "", err
	}
	location := l.location
	for offset := 0; ; offset = l.offset {
		headers := fmt.Sprintf("%sUpload-Offset: %d\r\nContent-Type: application/offset+octet-stream\r\n", tus, offset)
		_, err = l.ask(204, "PATCH", location, who, headers, picture[offset:])
		if _, isBusy := err.(unavailable); !isBusy {
			return path.Base(location), err
		}
		// As an SDK does: wait, connect again, and ask how much has arrived.
		for busy, isBusy := err.(unavailable); isBusy; busy, isBusy = err.(unavailable) {
			resumed.Add(1)
			l.connection.Close()
			time.Sleep(time.Duration(busy))
			*l = *l.redial()
			_, err = l.ask(200, "HEAD", location, who, tus, nil)
		}
		if err != nil {
			return "", err
		}
	}
}

// The chip is skipped, as for any holder of a CIN. The pictures are the document, the selfie and one frame.
func onboard(l *link, who customer) error {
	if err := begin(l, who); err != nil {
		return err
	}
	send := func(step, body string) error {
		id, err := upload(l, who)
		if err != nil {
			return err
		}
		return record(l, who, step, fmt.Sprintf(body, id))
	}
	if err := send("document", `{"front":%q}`); err != nil {
		return err
	}
	if err := send("selfie", `{"image":%q}`); err != nil {
		return err
	}
	answer, err := l.ask(201, "POST", who.session+"/challenges", who, jsonBody, []byte(`{"kind":"liveness"}`))
	if err != nil {
		return err
	}
	var issued struct{ Challenge string }
	must(0, json.Unmarshal(answer, &issued))
	if err := send("liveness", `{"challenge":"`+issued.Challenge+`","frames":[%q]}`); err != nil {
		return err
	}
	_, err = l.ask(200, "POST", who.session+"/submit", who, "", nil)
	return err
}
