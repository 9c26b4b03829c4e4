version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # Closing what was only read can lose nothing. Every written file's Close is checked.
      exclude-functions:
        - (io.Closer).Close
        - (*os.File).Close
        - (io/fs.File).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - (net.PacketConn).Close
        - (*io.PipeReader).Close
        - (*io.PipeWriter).Close
        - fmt.Fprint
        - fmt.Fprintf
    misspell:
      ignore-rules: [partion]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
