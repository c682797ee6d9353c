// Command load repeats one kind of work over kept TLS connections, each waiting for its answer before it asks
// again, and prints what it counted as JSON.
//
//	load [OPTIONS] begin|read|read-any|step|upload|onboard|receipt
package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"math/rand"
	"os"
	"os/signal"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

var (
	addresses   = flag.String("to", "", "host:port of each server, with commas; connections are dealt among them")
	caFile      = flag.String("ca", "", "the CA of the servers")
	certFile    = flag.String("cert", "", "our certificate, if one is asked for")
	keyFile     = flag.String("key", "", "its key")
	tenant      = flag.String("tenant", "", "the X-Tenant-Id")
	tokensFile  = flag.String("tokens", "", "a session's id and its token on each line")
	pictureFile = flag.String("picture", "", "the file to upload")
	connections = flag.Int("connections", 64, "how many work at once")
	seconds     = flag.Float64("seconds", 3600, "when to stop starting work, as SIGTERM also does")
	limit       = flag.Int64("count", 1<<62, "the most work to do")
	pause       = flag.Duration("pause", 0, "how long a connection rests after each piece of work")
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func configuration() *tls.Config {
	config := &tls.Config{ServerName: "localhost", RootCAs: x509.NewCertPool(), DynamicRecordSizingDisabled: true}
	config.RootCAs.AppendCertsFromPEM(must(os.ReadFile(*caFile)))
	if *certFile != "" {
		config.Certificates = []tls.Certificate{must(tls.LoadX509KeyPair(*certFile, *keyFile))}
	}
	return config
}

func readCustomers() (customers []customer) {
	for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile(*tokensFile)))), "\n") {
		id, token, _ := strings.Cut(line, " ")
		customers = append(customers, customer{"/kyc/v1/sessions/" + id, token})
	}
	// In the order that they were opened in, the rows of one batch would be neighbours, as real ones are not.
	rand.Seed(time.Now().UnixNano())
	rand.Shuffle(len(customers), func(a, b int) { customers[a], customers[b] = customers[b], customers[a] })
	return customers
}

// Each connection asks something at once, since the appliance closes one that is silent for its first ten seconds.
func connect(anyone customer) []*link {
	const dialers = 4
	config, servers, links := configuration(), strings.Split(*addresses, ","), make([]*link, *connections)
	var group sync.WaitGroup
	for first := 0; first < dialers; first++ {
		group.Add(1)
		go func(position int) {
			defer group.Done()
			for ; position < len(links); position += dialers {
				links[position] = dial(servers[position%len(servers)], config)
				must(links[position].ask(200, "GET", "/kyc/v1/config", anyone, "", nil))
			}
		}(first)
	}
	group.Wait()
	return links
}

type tally struct {
	sync.Mutex
	times []time.Duration
	shed  int
}

// Only a 503 with Retry-After is counted and obeyed. Any other refusal makes the run worthless, so it ends it.
func (t *tally) note(took time.Duration, err error) (rest time.Duration) {
	t.Lock()
	defer t.Unlock()
	var busy unavailable
	switch {
	case err == nil:
		t.times = append(t.times, took)
		return *pause
	case errors.As(err, &busy):
		t.shed++
		return time.Duration(busy)
	}
	log.Fatal(err)
	return 0
}

func (t *tally) milliseconds(share float64) float64 {
	if len(t.times) == 0 {
		return 0
	}
	return t.times[int(share*float64(len(t.times)-1))].Seconds() * 1000
}

func main() {
	flag.Parse()
	work, known := works[flag.Arg(0)]
	if !known {
		log.Fatalf("there is no work named %q", flag.Arg(0))
	}
	if *pictureFile != "" {
		picture = must(os.ReadFile(*pictureFile))
	}
	customers := readCustomers()
	links := connect(customers[0])

	var done tally
	var turn atomic.Int64
	var workers sync.WaitGroup
	go func() {
		stop := make(chan os.Signal, 1)
		signal.Notify(stop, syscall.SIGTERM)
		<-stop
		turn.Store(*limit)
	}()
	start := time.Now()
	end := start.Add(time.Duration(*seconds * float64(time.Second)))
	for _, each := range links {
		workers.Add(1)
		go func(own *link) {
			defer workers.Done()
			for began := time.Now(); began.Before(end); began = time.Now() {
				number := turn.Add(1) - 1
				if number >= *limit {
					return
				}
				err := work(own, customers[number%int64(len(customers))])
				rest := done.note(time.Since(began), err)
				if rest > time.Until(end) {
					return
				}
				time.Sleep(rest)
			}
		}(each)
	}
	workers.Wait()
	took := time.Since(start).Seconds()

	sort.Slice(done.times, func(a, b int) bool { return done.times[a] < done.times[b] })
	must(0, json.NewEncoder(os.Stdout).Encode(map[string]any{
		"count": len(done.times), "shed": done.shed + int(resumed.Load()), "seconds": took,
		"p50": done.milliseconds(0.5), "p99": done.milliseconds(0.99),
	}))
}
