// Package packaging holds the files that get nodediag onto a node.
package packaging

import _ "embed"

// UserDataScript is the script that `nodediag user-data` fills in.
//
//go:embed user-data.sh
var UserDataScript string

// SSMDocument is the Systems Manager document, whose script `nodediag cluster --ssm` sends.
//
//go:embed ssm-document.yaml
var SSMDocument []byte
