package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"strconv"
	"time"
)

// A link speaks just enough HTTP/1.1. It shares its cores with what it measures, and net/http would cost more
// than the servers do.
type link struct {
	redial     func() *link
	connection *tls.Conn
	reader     *bufio.Reader
	request    []byte
	body       []byte
	location   string
	offset     int
}

type unavailable time.Duration

func (unavailable) Error() string { return "503" }

func dial(address string, config *tls.Config) *link {
	connection := must(tls.Dial("tcp", address, config))
	redial := func() *link { return dial(address, config) }
	return &link{redial: redial, connection: connection, reader: bufio.NewReader(connection)}
}

// ask gives the body of the answer, which lasts until the next question.
func (l *link) ask(wanted int, method, path string, who customer, headers string, body []byte) ([]byte, error) {
	l.request = l.request[:0]
	for _, part := range [...]string{
		method, " ", path, " HTTP/1.1\r\nHost: localhost\r\nX-Tenant-Id: ", *tenant,
		"\r\nX-VitaKYC-SDK: android/2.0.0\r\nAuthorization: Bearer ", who.token, "\r\n", headers,
		"Content-Length: ", strconv.Itoa(len(body)), "\r\n\r\n",
	} {
		l.request = append(l.request, part...)
	}
	if len(body) < 4096 {
		must(l.connection.Write(append(l.request, body...)))
	} else {
		must(l.connection.Write(l.request))
		// A refusal can come before the body's end, and close the connection. It is still there to be read.
		l.connection.Write(body)
	}

	switch status, retryAfter := l.readAnswer(method != "HEAD"); {
	case status == wanted:
		return l.body, nil
	case status == 503 && retryAfter > 0:
		return nil, unavailable(time.Duration(retryAfter) * time.Second)
	default:
		return nil, fmt.Errorf("%s %s gave %d: %s", method, path, status, l.body)
	}
}

func (l *link) readAnswer(hasBody bool) (status, retryAfter int) {
	status = must(strconv.Atoi(string(must(l.reader.ReadSlice('\n'))[9:12])))
	length := 0
	for {
		name, value, isField := bytes.Cut(bytes.TrimSpace(must(l.reader.ReadSlice('\n'))), []byte(": "))
		if !isField {
			break
		}
		switch {
		case hasBody && bytes.EqualFold(name, []byte("content-length")):
			length = must(strconv.Atoi(string(value)))
		case bytes.EqualFold(name, []byte("retry-after")):
			retryAfter = must(strconv.Atoi(string(value)))
		case bytes.EqualFold(name, []byte("upload-offset")):
			l.offset = must(strconv.Atoi(string(value)))
		case bytes.EqualFold(name, []byte("location")):
			l.location = string(value)
		}
	}
	l.body = append(l.body[:0], make([]byte, length)...)
	must(io.ReadFull(l.reader, l.body))
	return status, retryAfter
}
