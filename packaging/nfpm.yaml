# packaging/dist runs nfpm in a folder that holds these files.
name: nodediag
arch: ${ARCH}
version: ${PACKAGE_VERSION}
version_schema: none
section: admin
maintainer: The nodediag maintainers
description: Tells why a kOps node won't join its cluster
rpm:
  buildhost: reproducible
contents:
  - {src: nodediag, dst: /usr/bin/nodediag, file_info: {mode: 0755}}
  - {src: nodediag.service, dst: /lib/systemd/system/nodediag.service, packager: deb, file_info: {mode: 0644}}
  - {src: nodediag.service, dst: /usr/lib/systemd/system/nodediag.service, packager: rpm, file_info: {mode: 0644}}
  - {src: nodediag.1.gz, dst: /usr/share/man/man1/nodediag.1.gz, file_info: {mode: 0644}}
  - {src: completion.bash, dst: /usr/share/bash-completion/completions/nodediag, file_info: {mode: 0644}}
  - {src: completion.zsh, dst: /usr/share/zsh/vendor-completions/_nodediag, packager: deb, file_info: {mode: 0644}}
  - {src: completion.zsh, dst: /usr/share/zsh/site-functions/_nodediag, packager: rpm, file_info: {mode: 0644}}
  - {src: completion.fish, dst: /usr/share/fish/vendor_completions.d/nodediag.fish, file_info: {mode: 0644}}
