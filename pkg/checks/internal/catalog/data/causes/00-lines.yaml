# These marks are no progress. They tell how to take the line that they are on.
marks:
  - name: about-others # a fault of some other node or pod: a warning, once this node has joined
    describes_line: true
    from: [boot, addon]
    when: ['Unable to authenticate the request | verify err: | bootstrap failed to build | callback challenge failed | issue err: | wrong APIVersion | error identifying node | failed to get instance metadata for node | failed to get node modifiers | failed to get provider ID | failed to assign an IP address | no available IP | failed to garbage collect | must evict pod | IP addresses available | health check for peer | grpc-ping | rafthttp: failed to dial | unable to reach member | discovered peer | no available nodes | peer intercommunications | prober detected unhealthy | etcd has unhealthy members']
  - {name: may-hold-secret, describes_line: true} # nothing needs it, but a rule file may name it
  - name: line-complains # makes a line with no level a suspect
    describes_line: true
    from: [boot, hook, nodeup-info, addon]
    when: ['error | fail | fatal | cannot | can not | cant | couldnt | could not | unable to | denied | invalid | timed out | timeout | no such | not found | refused | unknown | missing | unexpected | unsupported | not supported | not ready | NotReady | is not | has not | did not | does not | must be | required | already | conflict | overlaps | mismatch | exceeded | forbidden | unauthorized | killed | corrupt | BackOff | back-off | stopped posting | never posted | is pending | unhealthy | Traceback | exception | expired | rejected | terminat | insufficient | exited | uninitialized=true | untolerated taint | NoRouteCreated | retrying | waiting for']
  - name: line-complains
    from: [kernel]
    when: ['soft lockup | hard LOCKUP | blocked for more than | kernel BUG at | BUG: unable to handle | general protection fault | rcu_sched detected stalls | self-detected stall | nf_conntrack: table full | neighbor table overflow | waiting for * to become free | VFS: file-max limit | EXT4-fs error | XFS ( * Corruption | kubelet[ * segfault | containerd[ * segfault | nvme * timeout, abort']
  - name: line-names-reason # makes a suspect likelier, and an information line a suspect
    describes_line: true
    from: [boot, hook, addon]
    when: ['@network | @denied | x509: | no such file | not found | permission denied | operation not permitted | address already in use | Unauthorized | is forbidden | exit status | invalid argument | exec format error | no such device']
  - name: line-is-noise # never a suspect, nor a program's last words
    describes_line: true
    from: [boot, hook, addon]
    when: ['@noise']
  - name: line-is-echo # the same, but a lead in a short paste that has nothing better
    describes_line: true
    from: [boot, hook, addon]
    when: ['@echo']
  - {name: line-is-echo, from: [kubelet], when: ['not found'], regex: '^node "[^"]+" not found$'}
