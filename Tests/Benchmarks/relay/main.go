// Command relay stands between the appliance and PostgreSQL as a network would, with a delay each way. On SIGTERM
// it prints how many transactions were left open, and how often the server waited on its client inside one.
//
//	relay LISTEN SERVER ROUND_TRIP
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

var transactions, waits atomic.Int64

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type packet struct {
	bytes []byte
	due   time.Time
}

func carry(from, to net.Conn, delay time.Duration, watch func([]byte)) {
	wire := make(chan packet, 1024)
	go func() {
		defer to.Close()
		for each := range wire {
			// Go's own timers are only good to a millisecond.
			for time.Until(each.due) > 0 {
				rest := syscall.NsecToTimespec(time.Until(each.due).Nanoseconds())
				syscall.Nanosleep(&rest, nil)
			}
			to.Write(each.bytes)
		}
	}()
	defer close(wire)
	buffer := make([]byte, 1<<20)
	for {
		count, err := from.Read(buffer)
		if err != nil {
			return
		}
		wire <- packet{append([]byte(nil), buffer[:count]...), time.Now().Add(delay)}
		watch(buffer[:count])
	}
}

// The server ends each answer with a message of type Z, which says T while a transaction is open.
func transactionCounter() func([]byte) {
	var pending []byte
	isOpen := false
	return func(bytes []byte) {
		pending = append(pending, bytes...)
		for len(pending) >= 5 {
			length := 1 + int(binary.BigEndian.Uint32(pending[1:]))
			if len(pending) < length {
				return
			}
			if pending[0] == 'Z' {
				wasOpen := isOpen
				if isOpen = pending[5] == 'T'; isOpen {
					waits.Add(1)
				} else if wasOpen {
					transactions.Add(1)
				}
			}
			pending = pending[length:]
		}
	}
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: relay LISTEN SERVER ROUND_TRIP")
	}
	listener, delay := must(net.Listen("tcp", os.Args[1])), must(time.ParseDuration(os.Args[3]))/2
	go func() {
		for {
			client, server := must(listener.Accept()), must(net.Dial("tcp", os.Args[2]))
			go carry(client, server, delay, func([]byte) {})
			go carry(server, client, delay, transactionCounter())
		}
	}()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	<-stop
	fmt.Printf("{\"transactions\": %d, \"waits\": %d}\n", transactions.Load(), waits.Load())
}
