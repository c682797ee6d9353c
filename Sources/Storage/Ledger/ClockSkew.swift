package struct ClockSkew: Error, CustomStringConvertible {
  package let description =
    "this machine's clock is over 60 s from the database's, so nothing is written; fix NTP"
}
