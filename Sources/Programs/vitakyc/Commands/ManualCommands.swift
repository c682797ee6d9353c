/// The man page and the shell's completion are printed from the commands themselves, so they cannot drift.
extension Command {
  static let manual = Command(name: "manual", summary: "Print the man page, in roff.") { _ in
    print(manPage(of: Program.commands))
  }

  static let completion = Command(name: "completion", summary: "Print the completion script for bash.") { _ in
    print(bashCompletion(of: Program.commands))
  }
}

private func manPage(of commands: [Command]) -> String {
  let sections = commands.map { command in
    let options = command.options.map { "\n.TP\n.B \(roff($0.usage))\n\(roff($0.help))" }
    return ".SS \(roff(command.name))\n.B \(roff(command.usage))\n.PP\n\(roff(command.summary))"
      + options.joined()
  }
  return #"""
    .TH VITAKYC 1 "" "vitakyc \#(programVersion)" "VitaKYC"
    .ad l
    .nh
    .SH NAME
    vitakyc \- remote account opening under a signed audit log
    .SH SYNOPSIS
    .B vitakyc
    .I COMMAND
    .RI [ OPTIONS ]
    .br
    .B vitakyc
    .RI [ COMMAND ]
    .B \-\-help
    .br
    .B vitakyc \-\-version
    .SH COMMANDS
    \#(sections.joined(separator: "\n"))
    .SH EXIT STATUS
    0 when all is well, 1 for a finding, and 2 when the command could not run.
    .SH FILES
    .TP
    .I /etc/vitakyc/vitakyc.json5
    The configuration that the systemd units use.
    .TP
    .I /etc/vitakyc/keys
    The keys, without which nothing stored can be read.
    .TP
    .I /var/lib/vitakyc/sealed
    The sealed copies of the audit log.
    .SH SEE ALSO
    The manual, whose index is
    .IR /usr/share/doc/vitakyc/README.md .
    """#
}

/// The leading `\&` keeps a dot or a quote from being read as a request.
private func roff(_ text: String) -> String {
  let escapes: [Character: String] = ["\\": #"\e"#, "-": #"\-"#, "\"": #"\(dq"#, "'": #"\(aq"#]
  return #"\&"# + text.map { escapes[$0] ?? String($0) }.joined()
}

private func bashCompletion(of commands: [Command]) -> String {
  let names = commands.map { $0.name.split(separator: " ").map(String.init) }
  let groups = Set(names.map { $0[0] }).sorted()
  let subcommands = groups.compactMap { group -> String? in
    let words = names.filter { $0.count > 1 && $0[0] == group }.map { $0[1] }
    return words.isEmpty ? nil : "      \(group)) words='\(words.joined(separator: " "))' ;;"
  }
  // The longest names come first, or "demo" would stand for "demo token".
  let options = commands.sorted { $0.name.count > $1.name.count }.map { command in
    let all = (command.options.map { "--\($0.name)" } + ["--help"]).joined(separator: " ")
    let valued = command.options.filter { $0.value != nil }.map { "--\($0.name)" }.joined(separator: " ")
    let operands = command.operands.isEmpty ? "" : " operands=yes"
    return "    '\(command.name) '*) options='\(all)' valued='\(valued)'\(operands) ;;"
  }
  return """
    # bash completion for vitakyc. With no reply, bash offers file names.
    _vitakyc() {
      local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
      local words='' options='' valued='' operands=''
      COMPREPLY=()
      if ((COMP_CWORD == 1)); then
        words='\(groups.joined(separator: " ")) --help --version'
      elif ((COMP_CWORD == 2)); then
        case $previous in
    \(subcommands.joined(separator: "\n"))
        esac
      fi
      case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
    \(options.joined(separator: "\n"))
      esac
      if [[ $previous == = || " $valued " == *" $previous "* ]]; then return; fi
      if [[ -n $operands && $current != -* ]]; then return; fi
      mapfile -t COMPREPLY < <(compgen -W "$words $options" -- "$current")
    }
    complete -o default -F _vitakyc vitakyc
    """
}
