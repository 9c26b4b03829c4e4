# Each series of kOps: its newest tag, and the oldest Kubernetes that it runs (upup/pkg/fi/cloudup/apply_cluster.go).
# The traps are known up to the last one, which is taken from kOps's master branch at 268927e.
releases:
  - {newest: 1.4.4}
  - {newest: 1.5.3}
  - {newest: 1.6.2}
  - {newest: 1.7.1}
  - {newest: 1.8.1}
  - {newest: 1.9.2}
  - {newest: 1.10.1}
  - {newest: 1.11.1}
  - {newest: 1.12.3}
  - {newest: 1.13.2}
  - {newest: 1.14.1}
  - {newest: 1.15.3}
  - {newest: 1.16.4}
  - {newest: 1.17.2}
  - {newest: 1.18.3, oldest_kubernetes: '1.9'}
  - {newest: 1.19.3, oldest_kubernetes: '1.11'}
  - {newest: 1.20.3, oldest_kubernetes: '1.13'}
  - {newest: 1.21.5, oldest_kubernetes: '1.15'}
  - {newest: 1.22.6, oldest_kubernetes: '1.17'}
  - {newest: 1.23.4, oldest_kubernetes: '1.18'}
  - {newest: 1.24.5, oldest_kubernetes: '1.19'}
  - {newest: 1.25.4, oldest_kubernetes: '1.20'}
  - {newest: 1.26.6, oldest_kubernetes: '1.21'}
  - {newest: 1.27.3, oldest_kubernetes: '1.22'}
  - {newest: 1.28.7, oldest_kubernetes: '1.23'}
  - {newest: 1.29.2, oldest_kubernetes: '1.24'}
  - {newest: 1.30.4, oldest_kubernetes: '1.25'}
  - {newest: 1.31.0, oldest_kubernetes: '1.25'}
  - {newest: 1.32.4, oldest_kubernetes: '1.27'}
  - {newest: 1.33.2, oldest_kubernetes: '1.27'}
  - {newest: 1.34.3, oldest_kubernetes: '1.29'}
  - {newest: 1.35.2, oldest_kubernetes: '1.29'}
  - {newest: 1.36.2, oldest_kubernetes: '1.31'}
  - {newest: 1.37.0, oldest_kubernetes: '1.32'}

# The words are looked for in an image's name, in lower case. unknown_to is the kOps releases whose nodeup stops on the OS
# (util/pkg/distributions/identify.go). cgroup_v1 is the OS's default; only Amazon Linux 2's has been confirmed.
systems:
  - {name: CoreOS, words: coreos, unknown_to: [1.18.0-]}
  - {name: Debian 8, words: jessie, unknown_to: [1.18.0-]}
  - {name: Debian 9, words: stretch, unknown_to: [1.23.0-]}
  - {name: Ubuntu 16.04, words: 'xenial|16\.04', unknown_to: [1.23.0-]}
  - {name: CentOS 7 or 8, words: 'centos( |-| linux )[78]', unknown_to: [1.23.0-]}
  - {name: RHEL 7, words: rhel-7, unknown_to: [1.23.0-]}
  - {name: Ubuntu 18.04, words: 'bionic|18\.04', unknown_to: [1.23.0-1.23.1, 1.28.0-]}
  - {name: 'Ubuntu 20.10, 21.04 or 21.10', words: 'groovy|hirsute|impish', unknown_to: [1.29.0-]}
  - {name: Ubuntu 20.04, words: 'focal|20\.04|ubuntu-2004', unknown_to: [1.36.0-], cgroup_v1: true}
  - {name: Debian 10, words: 'debian-10|buster', unknown_to: [1.36.0-], cgroup_v1: true}
  - {name: Amazon Linux 2, words: amzn2-, unknown_to: [1.36.0-], cgroup_v1: true}
  - {name: RHEL 8, words: rhel-8, cgroup_v1: true}
  - {name: Rocky 8, words: rocky-8, cgroup_v1: true}
  # These have no trap. An image that no entry knows is reported as not checked.
  - {name: Ubuntu 22.04 or later, words: 'jammy|noble|questing|resolute|ubuntu.*\b(2[246]\.?04|25\.?10)\b'}
  - {name: Debian 11 or later, words: 'debian-1[123]|bullseye|bookworm|trixie'}
  - {name: Amazon Linux 2023, words: al2023-}
  - {name: 'RHEL, Rocky or CentOS 9 or later', words: '(rhel|rocky(-linux)?|centos[ -]stream)[ -](9|10)'}
  - {name: Flatcar, words: flatcar}
  - {name: Container-Optimized OS, words: '\bcos-'}
