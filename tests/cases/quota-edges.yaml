name: quota-refusal-keeps-spellings
about: A refusal shows a lone amount as the server echoes it, and a sum in the format that was sent.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {cpu: '+1', memory: 1Ki}
  expect: {ok: true}
- settle: true
  expect:
    ResourceQuota:
    - name: q
      used: {cpu: '0', memory: '0'}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {cpu: '+2', memory: 1.5Ki}
  expect: {code: 403, message: 'pods "a" is forbidden: exceeded quota: q, requested: cpu=+2,memory=1536, used: cpu=0,memory=0, limited: cpu=+1,memory=1Ki'}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {cpu: '1.500', memory: '1'}
  expect: {code: 403, message: 'pods "b" is forbidden: exceeded quota: q, requested: cpu=1.500, used: cpu=0, limited: cpu=+1'}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {cpu: '1', memory: 1.5Ki}
      - name: c1
        image: app
        resources:
          requests: {cpu: 1e0, memory: 0.5Ki}
  expect: {code: 403, message: 'pods "c" is forbidden: exceeded quota: q, requested: cpu=2,memory=2Ki, used: cpu=0,memory=0, limited: cpu=+1,memory=1Ki'}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {cpu: 2e3, memory: '0'}
      - name: c1
        image: app
        resources:
          requests: {cpu: 1k, memory: '0'}
  expect: {code: 403, message: 'pods "d" is forbidden: exceeded quota: q, requested: cpu=3e3, used: cpu=0, limited: cpu=+1'}
---
name: quota-stored-amounts-lose-their-format
about: Admission sums the amounts as sent; what is already stored has the format of its spelling.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {memory: 4Ki}
  expect: {ok: true}
- settle: true
  expect:
    ResourceQuota:
    - name: q
      used: {memory: '0'}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {memory: 1.5Ki}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {memory: 0.5Ki}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {memory: 3Ki}
  expect: {code: 403, message: 'pods "c" is forbidden: exceeded quota: q, requested: memory=3Ki, used: memory=2048, limited: memory=4Ki'}
- settle: true
  expect:
    Pod:
    - {name: a}
    - {name: b}
    ResourceQuota:
    - name: q
      used: {memory: '2048'}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {memory: 2Ki}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: e}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {memory: '1'}
  expect: {code: 403, message: 'pods "e" is forbidden: exceeded quota: q, requested: memory=1, used: memory=4096, limited: memory=4Ki'}
---
name: quota-checks-a-write-that-changes-nothing
about: An update of a claim and a resize are checked even if they change nothing.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: a}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {cpu: '1'}
  expect: {ok: true}
- update: ResourceClaim/a
  patch: {}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {count/resourceclaims.resource.k8s.io: '5', memory: 1Gi}
  expect: {ok: true}
- update: ResourceQuota/q
  patch:
    status:
      hard: {count/resourceclaims.resource.k8s.io: '5', memory: 1Gi}
  subresource: status
  expect: {ok: true}
- update: ResourceClaim/a
  patch: {}
  expect: {code: 403, message: 'resourceclaims.resource.k8s.io "a" is forbidden: status unknown for quota: q, resources: count/resourceclaims.resource.k8s.io'}
- update: Pod/p
  patch: {}
  subresource: resize
  expect: {code: 403, message: 'pods "p" is forbidden: failed quota: q: must specify memory for: c0'}
- update: Pod/p
  patch: {}
  expect: {ok: true}
---
name: quota-resize-on-1-32
about: In 1.32 the node reports an infeasible resize in status.resize.
source: recorded
kubernetes: 1.32.3
gates: {InPlacePodVerticalScaling: true}
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {cpu: '10'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {cpu: '2'}
  expect: {ok: true}
- update: Pod/p
  patch:
    status:
      containerStatuses:
      - name: c0
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
        allocatedResources: {cpu: '3'}
  subresource: status
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: '2'}
- update: Pod/p
  patch:
    status:
      containerStatuses:
      - name: c0
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
        allocatedResources: {cpu: '1'}
      resize: Infeasible
  subresource: status
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: '1'}
- update: Pod/p
  patch:
    status:
      containerStatuses:
      - name: c0
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '4'}
        allocatedResources: {cpu: '1'}
      resize: null
  subresource: status
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: '4'}
- update: Pod/p
  patch:
    status:
      containerStatuses:
      - name: c0
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
        allocatedResources: {cpu: '1'}
      conditions:
      - {type: PodResizePending, status: 'True', reason: Infeasible}
  subresource: status
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: '2'}
---
name: quota-ignores-status-resize-later
about: In 1.34 status.resize has no bearing on usage.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {cpu: '10'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: c0
        image: app
        resources:
          requests: {cpu: '2'}
  expect: {ok: true}
- update: Pod/p
  patch:
    status:
      containerStatuses:
      - name: c0
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
        allocatedResources: {cpu: '1'}
      resize: Infeasible
  subresource: status
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: '2'}
---
name: quota-reported-resources-1-31
about: What 1.31 reads from the status of containers and sidecars, and how it learns that a resize is infeasible.
source: recorded
kubernetes: 1.31.4
gates: {InPlacePodVerticalScaling: true}
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {cpu: '20', limits.cpu: '20'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: c
        image: app
        resources:
          requests: {cpu: '2'}
          limits: {cpu: '2'}
      initContainers:
      - name: s
        image: app
        restartPolicy: Always
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '4'}
          limits: {cpu: '4'}
        allocatedResources: {cpu: '3'}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 400m}
          limits: {cpu: 400m}
        allocatedResources: {cpu: 300m}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 3100m, limits.cpu: 2100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        allocatedResources: {cpu: '5'}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 5100m, limits.cpu: 2100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
        allocatedResources: {cpu: 1500m}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
      resize: Infeasible
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 1600m, limits.cpu: 2100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
        allocatedResources: {cpu: 1500m}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
      resize: null
      conditions:
      - {type: PodResizePending, status: 'True', reason: Infeasible}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 2100m, limits.cpu: 2100m}
---
name: quota-reported-resources-1-32
about: What 1.32 reads from the status of containers and sidecars, and how it learns that a resize is infeasible.
source: recorded
kubernetes: 1.32.3
gates: {InPlacePodVerticalScaling: true}
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {cpu: '20', limits.cpu: '20'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: c
        image: app
        resources:
          requests: {cpu: '2'}
          limits: {cpu: '2'}
      initContainers:
      - name: s
        image: app
        restartPolicy: Always
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '4'}
          limits: {cpu: '4'}
        allocatedResources: {cpu: '3'}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 400m}
          limits: {cpu: 400m}
        allocatedResources: {cpu: 300m}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 4100m, limits.cpu: 4100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        allocatedResources: {cpu: '5'}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 2100m, limits.cpu: 2100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
        allocatedResources: {cpu: 1500m}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
      resize: Infeasible
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 1100m, limits.cpu: 1100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
        allocatedResources: {cpu: 1500m}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
      resize: null
      conditions:
      - {type: PodResizePending, status: 'True', reason: Infeasible}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 2100m, limits.cpu: 2100m}
---
name: quota-reported-resources-1-33
about: What 1.33 reads from the status of containers and sidecars, and how it learns that a resize is infeasible.
source: recorded
kubernetes: 1.33.4
gates: {InPlacePodVerticalScaling: true}
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {cpu: '20', limits.cpu: '20'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: c
        image: app
        resources:
          requests: {cpu: '2'}
          limits: {cpu: '2'}
      initContainers:
      - name: s
        image: app
        restartPolicy: Always
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '4'}
          limits: {cpu: '4'}
        allocatedResources: {cpu: '3'}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 400m}
          limits: {cpu: 400m}
        allocatedResources: {cpu: 300m}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 4400m, limits.cpu: 4400m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        allocatedResources: {cpu: '5'}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 2100m, limits.cpu: 2100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
        allocatedResources: {cpu: 1500m}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
      resize: Infeasible
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 2100m, limits.cpu: 2100m}
- update: Pod/p
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: c
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
        allocatedResources: {cpu: 1500m}
      initContainerStatuses:
      - name: s
        image: app
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 100m}
        allocatedResources: {cpu: 100m}
      resize: null
      conditions:
      - {type: PodResizePending, status: 'True', reason: Infeasible}
  expect: {ok: true}
- settle: true
  expect:
    Pod:
    - {name: p}
    ResourceQuota:
    - name: q
      used: {cpu: 1600m, limits.cpu: 1100m}
