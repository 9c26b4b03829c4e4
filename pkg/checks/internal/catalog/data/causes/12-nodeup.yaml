every_cause: {usual_stage: tasks}

causes:
  - id: nodeup.failing
    title: nodeup keeps failing, with an error that nodediag doesn't know
    found_by: unknown-task-error
    last_words_of: [nodeup]
    symptom_only: true
    grace: 1m
    explains: [protokube.image-missing, runtime.cri-unavailable, cni.not-initialized]

  - id: nodeup.panic
    title: nodeup crashed
    recurs_each_run: true
    logged_once: true
    explains: [nodeup.failing, nodeup.stalled]
    rules:
      - from: [nodeup]
        when: ['panic: | fatal error:']
        regex: '^(panic|fatal error): '
        known_component_only: true
        samples: ['panic: runtime error: index out of range [0] with length 0']
        misses: ['invalid value for kernel.panic: 10']
      - from: [nodeup, userdata]
        when: ['k8s.io/kops/nodeup/ | k8s.io/kops/upup/pkg/fi/nodeup', 'panic: | goroutine']
        samples: ["panic: assignment to entry in nil map\ngoroutine 1 [running]:\nk8s.io/kops/nodeup/pkg/model.(*KubeletBuilder).Build(0x0)"]
        misses: ["panic: assignment to entry in nil map\ngoroutine 1 [running]:\nk8s.io/kops/protokube/pkg/gossip.Run()"]

  - id: nodeup.stalled
    title: nodeup started and has gone quiet
    found_by: silent-nodeup
    symptom_only: true
    explains: [protokube.image-missing, cni.not-initialized]
