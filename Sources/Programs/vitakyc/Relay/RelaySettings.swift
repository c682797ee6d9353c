import Basics
import Crypto
import Files
import JSON
import TLS

/// The relay's own configuration file. Of the appliance, it needs only the address.
struct RelaySettings: Sendable {
  /// One of the two servers that the relay calls.
  struct Peer: Sendable {
    let address: HTTPSAddress
    fileprivate let name: String
    fileprivate let authorities: Path
    fileprivate let certificate: Path?
    fileprivate let key: Path?
    fileprivate let passphraseFile: Path?
  }

  let file: Path
  let tenant: String
  let stateFolder: Path
  let feed: Peer
  let webhook: Peer
  /// When each attempt is due, counted from the first.
  let schedule: [Duration]
  private let secretFile: Path

  init(file: Path) throws {
    let root = Section(Form(try file.readJSON5()), folder: file.parent)
    let tenant = root.form.required("tenant_id") { try $0.asIdentifier() }
    let stateFolder = root.form.optional("state_dir", root.path) ?? Path("/var/lib/vitakyc/relay")
    let feed = Peer(root["feed"], needsCertificate: true)
    let hook = root["webhook"]
    if let feed, !["/", "/kyc", "/kyc/", "/kyc/v1/feed"].contains(feed.address.target) {
      root.form.refuse(
        "feed.url", "must be the appliance's own address, such as \"https://kyc.example:8443\"")
    }
    let webhook = Peer(hook, needsCertificate: false)
    let secretFile = hook.form.required("secret_file", hook.path)
    let retries = hook.form.optional("retry_seconds") { value in
      let times = try value.asList { try $0.asInteger(in: 1...30 * 86_400) }
      guard zip(times, times.dropFirst()).allSatisfy({ $0 < $1 }) else {
        throw Form.Invalid("must rise, since each is counted from the first try")
      }
      return times
    }

    let problems = root.form.unknownFields + root.form.problems
    guard problems.isEmpty, let tenant, let feed, let webhook, let secretFile else {
      throw Failure(problems, in: file)
    }
    self.file = file
    self.tenant = tenant
    self.stateFolder = stateFolder
    self.feed = feed
    self.webhook = webhook
    self.secretFile = secretFile
    schedule = ([0] + (retries ?? [10, 60, 600, 3600, 4 * 3600, 12 * 3600, 24 * 3600])).map { .seconds($0) }
  }

  func secret() throws -> Bytes {
    try file.blaming("webhook.secret_file") {
      let secret = try secretFile.readPassphrase().trimmed.bytes
      guard secret.count >= 32 else {
        throw Failure(
          "the first line of \(secretFile) must have at least 32 characters; try openssl rand -hex 32")
      }
      return secret
    }
  }

  func context(for peer: Peer) throws -> TLSContext {
    let roots = try file.blaming("\(peer.name).ca") { try PKISource(peer.authorities).certificates() }
    return try file.blaming("\(peer.name).certificate") {
      func source(_ path: Path) throws -> PKISource {
        try PKISource(path, passphraseFile: peer.passphraseFile, setting: "\(peer.name).key_passphrase_file")
      }
      let identity = try peer.certificate.map { try source($0).identity(keyIn: source(peer.key ?? $0)) }
      return try TLSContext.client(identity: identity, authorities: roots)
    }
  }
}

extension RelaySettings.Peer {
  fileprivate init?(_ section: Section, needsCertificate: Bool) {
    let form = section.form
    let address = form.required("url") {
      try HTTPSAddress($0.asString()).orInvalid("must be an https URL, with no space, user or password")
    }
    name = form.path
    authorities = form.optional("ca", section.path) ?? HTTPSAddress.systemAuthorities
    certificate =
      needsCertificate
      ? form.required("certificate", section.path) : form.optional("certificate", section.path)
    key = form.optional("key", section.path)
    passphraseFile = form.optional("key_passphrase_file", section.path)
    if key != nil, certificate == nil, !needsCertificate {
      form.refuse("certificate", "is required with a key")
    }
    guard let address else { return nil }
    self.address = address
  }
}
