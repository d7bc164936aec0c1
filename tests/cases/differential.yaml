name: repeated-owners-are-merged
about: Identical owner references become one, before they are validated.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: c
      ownerReferences:
      - {apiVersion: v1, kind: Pod, name: p, uid: $uid(Pod/p), controller: true}
      - {apiVersion: v1, kind: Pod, name: p, uid: $uid(Pod/p), controller: true}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  observe: [metadata.ownerReferences]
  expect:
    ok: true
    metadata.ownerReferences:
    - {apiVersion: v1, kind: Pod, name: p, uid: Pod/p, controller: true}
- update: ResourceClaim/c
  patch:
    metadata:
      ownerReferences:
      - {apiVersion: v1, kind: Pod, name: p, uid: $uid(Pod/p), controller: false}
      - {apiVersion: v1, kind: Pod, name: p, uid: $uid(Pod/p), controller: true}
      - {apiVersion: v1, kind: Pod, name: p, uid: $uid(Pod/p), controller: false}
  observe: [metadata.ownerReferences]
  expect:
    ok: true
    metadata.ownerReferences:
    - {apiVersion: v1, kind: Pod, name: p, uid: Pod/p, controller: false}
    - {apiVersion: v1, kind: Pod, name: p, uid: Pod/p, controller: true}
---
name: an-event-cannot-own
about: An owner reference to a core Event is refused.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: c
      ownerReferences:
      - {apiVersion: v1, kind: Event, name: e, uid: u}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect:
    code: 422
    fields: [metadata.ownerReferences]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: c
      ownerReferences:
      - {apiVersion: example.com/v1, kind: Event, name: e, uid: u}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
---
name: malformed-finalizer-fields
about: A malformed finalizer is reported at the list, and at its index only if it has no slash.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: c
      finalizers: [a/]
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect:
    code: 422
    fields: [metadata.finalizers]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: c
      finalizers: [a b]
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect:
    code: 422
    fields: [metadata.finalizers, 'metadata.finalizers[0]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- update: Pod/p
  patch:
    metadata:
      finalizers: [Upper.example/a]
  expect:
    code: 422
    fields: [metadata.finalizers]
---
name: generate-name-must-fit-in-a-url
about: A percent sign that the name check overlooks is refused, if nothing else is.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c, generateName: a%-}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect:
    code: 422
    fields: [metadata.generateName]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: c
      generateName: a%-
      labels: {a b: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect:
    code: 422
    fields: [metadata.labels]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c, generateName: a_-}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
---
name: generate-name-on-update
about: An update of a pod, claim or template checks generateName as create does; other writes only look for / and %.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: t}
    spec:
      metadata: {}
      spec:
        devices:
          requests:
          - name: r
            exactly: {deviceClassName: gpu}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: DeviceClass
    metadata: {name: differential-prefix}
    spec: {}
  expect: {ok: true}
- update: Pod/p
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: Pod/p
  subresource: resize
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: Pod/p
  subresource: status
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: ResourceClaim/c
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: ResourceClaim/c
  subresource: status
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: ResourceClaimTemplate/t
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: DeviceClass/differential-prefix
  patch:
    metadata: {generateName: a/b}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: Pod/p
  patch:
    metadata: {generateName: Bad_}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: Pod/p
  subresource: resize
  patch:
    metadata: {generateName: Bad_}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    metadata: {generateName: Bad_}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: Pod/p
  subresource: status
  patch:
    metadata: {generateName: Bad_}
  expect: {ok: true}
- update: ResourceClaim/c
  patch:
    metadata: {generateName: Bad_}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: ResourceClaim/c
  subresource: status
  patch:
    metadata: {generateName: Bad_}
  expect: {ok: true}
- update: ResourceClaimTemplate/t
  patch:
    metadata: {generateName: Bad_}
  expect:
    code: 422
    fields: [metadata.generateName]
- update: DeviceClass/differential-prefix
  patch:
    metadata: {generateName: Bad_}
  expect:
    code: 422
    fields: [metadata.generateName]
---
name: subresources-keep-two-metadata-fields
about: A subresource resets the metadata but for generateName and deletionGracePeriodSeconds.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
- update: ResourceClaim/c
  subresource: status
  patch:
    metadata:
      generateName: g0-
      labels: {a: b}
  observe: [metadata.generateName, metadata.labels]
  expect: {ok: true, metadata.generateName: g0-, metadata.labels: null}
- update: ResourceClaim/c
  subresource: status
  patch:
    metadata: {deletionGracePeriodSeconds: 0}
  expect:
    code: 422
    fields: [metadata.deletionGracePeriodSeconds]
- update: Pod/p
  subresource: resize
  patch:
    metadata:
      generateName: g1-
      labels: {a: b}
  observe: [metadata.generateName, metadata.labels]
  expect: {ok: true, metadata.generateName: g1-, metadata.labels: null}
- update: Pod/p
  subresource: resize
  patch:
    metadata: {deletionGracePeriodSeconds: 0}
  expect:
    code: 422
    fields: [metadata.deletionGracePeriodSeconds]
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    metadata:
      generateName: g2-
      labels: {a: b}
  observe: [metadata.generateName, metadata.labels]
  expect: {ok: true, metadata.generateName: g2-, metadata.labels: null}
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    metadata: {deletionGracePeriodSeconds: 0}
  expect:
    code: 422
    fields: [metadata.deletionGracePeriodSeconds]
---
name: generation-zero-is-absent
about: A generation of 0 is not stored, and another is kept.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c, generation: 0}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: d, generation: 7}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 7}
---
name: both-request-forms-are-checked
about: A request with both exactly and firstAvailable has the faults of each reported too.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu, count: -1}
          firstAvailable:
          - {name: S, deviceClassName: a_b}
  expect:
    code: 422
    fields: ['spec.devices.requests[0]', 'spec.devices.requests[0].exactly.count', 'spec.devices.requests[0].firstAvailable[0].deviceClassName',
      'spec.devices.requests[0].firstAvailable[0].name']
---
name: a-changed-spec-is-validated-too
about: An update that changes an immutable spec has that spec's own faults reported as well.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: t}
    spec:
      metadata: {}
      spec:
        devices:
          requests:
          - name: r
            exactly: {deviceClassName: gpu}
  expect: {ok: true}
- update: ResourceClaim/c
  patch:
    spec:
      devices:
        requests:
        - name: -r
          exactly: {deviceClassName: gpu, adminAccess: true}
  expect:
    code: 422
    fields: [spec, 'spec.devices.requests[0].name']
- update: ResourceClaimTemplate/t
  patch:
    spec:
      metadata:
        labels: {a: b c}
      spec:
        devices:
          requests:
          - name: -r
            exactly: {deviceClassName: gpu, adminAccess: true}
  expect:
    code: 422
    fields: [spec, spec.metadata.labels, 'spec.spec.devices.requests[0].name']
---
name: attribute-with-two-slashes
about: An attribute name with more than one slash is not checked.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
        constraints:
        - {matchAttribute: a/b/c}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: d}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
        constraints:
        - {matchAttribute: a/b-c}
  expect:
    code: 422
    fields: ['spec.devices.constraints[0].matchAttribute']
---
name: template-metadata-field-names
about: A template's uid is refused as uID, and a grace period even if it is 0.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: t}
    spec:
      metadata: {uid: x}
      spec:
        devices:
          requests:
          - name: r
            exactly: {deviceClassName: gpu}
  expect:
    code: 422
    fields: [spec.metadata.uID]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: t}
    spec:
      metadata: {deletionGracePeriodSeconds: 0}
      spec:
        devices:
          requests:
          - name: r
            exactly: {deviceClassName: gpu}
  expect:
    code: 422
    fields: [spec.metadata.deletionGracePeriodSeconds]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: t}
    spec:
      metadata: {generation: 0}
      spec:
        devices:
          requests:
          - name: r
            exactly: {deviceClassName: gpu}
  expect: {ok: true}
---
name: admin-access-in-a-changed-allocation
about: A refused change of the allocation is checked for admin access as well.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
- update: ResourceClaim/c
  subresource: status
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: gpu.example.com, pool: pool, device: d0}
  expect: {ok: true}
- update: ResourceClaim/c
  subresource: status
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: gpu.example.com, pool: pool, device: d0, adminAccess: true}
  expect:
    code: 422
    fields: [status.allocation, 'status.allocation.devices.results[0].adminAccess']
---
name: devices-are-freed-before-fields-are-dropped
about: A shareID that the gate drops still makes the device look deallocated, so its status goes.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: gpu}
  expect: {ok: true}
- update: ResourceClaim/c
  subresource: status
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: gpu.example.com, pool: pool, device: d0}
      devices:
      - {driver: gpu.example.com, pool: pool, device: d0}
  observe: [status.devices]
  expect:
    ok: true
    status.devices:
    - {driver: gpu.example.com, pool: pool, device: d0}
- update: ResourceClaim/c
  subresource: status
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: gpu.example.com, pool: pool, device: d0, shareID: 11111111-2222-3333-4444-555555555555}
  observe: [status]
  expect:
    ok: true
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: gpu.example.com, pool: pool, device: d0}
---
name: nameless-container-claim
about: A container's claim without a name is not checked further.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: main
        image: app
        resources:
          claims:
          - {name: '', request: Bad}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.claims[0]']
---
name: request-of-a-claim-used-whole
about: Once a container uses a whole claim, a later request of it is a repeat and is not checked further.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: main
        image: app
        resources:
          claims:
          - {name: e}
          - {name: e, request: Bad}
      resourceClaims:
      - {name: e, resourceClaimName: c}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.claims[1]']
---
name: negative-amounts-have-no-qos
about: A negative amount is refused, and does not count as a change of the QoS class.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '-1'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.requests[cpu]']
---
name: static-pod-with-claims
about: A static pod cannot have claim entries.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
      annotations: {kubernetes.io/config.mirror: hash}
    spec:
      containers:
      - {name: main, image: app}
      nodeName: node-1
      resourceClaims:
      - {name: e, resourceClaimName: c}
  expect:
    code: 422
    fields: ['[]']
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
      annotations: {kubernetes.io/config.mirror: hash}
    spec:
      containers:
      - {name: main, image: app}
      nodeName: node-1
  expect: {ok: true}
- update: Pod/p
  patch:
    spec:
      resourceClaims:
      - {name: e, resourceClaimName: c}
  expect:
    code: 422
    fields: ['[]', spec]
---
name: resize-of-an-empty-list
about: A resize may add any resource to requests or limits that were empty.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests: {cpu: '1', ephemeral-storage: 1Gi}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            limits: {ephemeral-storage: 2Gi}
  observe: ['spec.containers[0].resources']
  expect:
    ok: true
    spec.containers[0].resources:
      limits: {ephemeral-storage: 2Gi}
      requests: {cpu: '1', ephemeral-storage: 1Gi}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            limits: {ephemeral-storage: 3Gi}
  expect:
    code: 422
    fields: [spec]
---
name: recount-keeps-uncounted-usage
about: The recount keeps the stored usage of a name that it does not count, while the spec limits it.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec:
      hard: {example.com/gpu: '4', pods: '2'}
  expect: {ok: true}
- settle: true
  expect:
    ResourceQuota:
    - name: q
      used: {pods: '0'}
- update: ResourceQuota/q
  subresource: status
  patch:
    status:
      used: {example.com/gpu: '3', example.com/nic: '1', pods: '1'}
  expect: {ok: true}
- settle: true
  expect:
    ResourceQuota:
    - name: q
      used: {example.com/gpu: '3', pods: '0'}
---
name: references-follow-the-later-request
about: Of two requests with one name, only the later one's alternatives can be referred to.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: c}
    spec:
      devices:
        requests:
        - name: r
          firstAvailable:
          - {name: s, deviceClassName: gpu}
        - name: r
          exactly: {deviceClassName: gpu}
        constraints:
        - requests: [r, r/s]
          matchAttribute: a/b
  expect:
    code: 422
    fields: ['spec.devices.constraints[0].requests[1]', 'spec.devices.requests[1].name']
---
name: qos-of-a-resize-compares-totals
about: A request above its limit that makes the totals equal also counts as a change to Guaranteed.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: a
        image: app
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '2', memory: 1Gi}
      - name: b
        image: app
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '2', memory: 1Gi}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '3'}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resources.requests']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '4'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.requests']
---
name: negative-observed-generation
about: A negative observedGeneration is refused, in the status and in a condition.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status:
      observedGeneration: -1
      conditions:
      - {type: Ready, status: 'True', observedGeneration: -1}
  expect:
    code: 422
    fields: ['status.conditions[0].observedGeneration', status.observedGeneration]
---
name: empty-node-name-before-absent-pod
about: A binding without a node name is refused before the pod is looked for.
source: recorded
kubernetes: 1.34.3
steps:
- bind: Pod/absent
  node: ''
  expect: {code: 500}
- bind: Pod/absent
  expect: {code: 404}
---
name: mirror-annotation-is-fixed
about: The annotation of a static pod needs a node, and no update or status write adds, changes or removes it.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: unbound
      annotations: {kubernetes.io/config.mirror: a}
    spec:
      containers:
      - {name: main, image: app}
  expect:
    code: 422
    fields: ['metadata.annotations[kubernetes.io/config.mirror]']
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: static
      annotations: {kubernetes.io/config.mirror: a}
    spec:
      nodeName: node-1
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: plain}
    spec:
      nodeName: node-1
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- update: Pod/static
  patch:
    metadata: {annotations: null}
  expect:
    code: 422
    fields: ['metadata.annotations[kubernetes.io/config.mirror]']
- update: Pod/static
  patch:
    metadata:
      annotations: {kubernetes.io/config.mirror: b}
  expect:
    code: 422
    fields: ['metadata.annotations[kubernetes.io/config.mirror]']
- update: Pod/static
  patch:
    metadata:
      annotations: {note: x}
  expect: {ok: true}
- update: Pod/static
  subresource: status
  patch:
    metadata: {annotations: null}
  expect:
    code: 422
    fields: ['metadata.annotations[kubernetes.io/config.mirror]']
- update: Pod/static
  subresource: resize
  patch:
    metadata: {annotations: null}
  expect:
    code: 422
    fields: ['[]']
- update: Pod/plain
  patch:
    metadata:
      annotations: {kubernetes.io/config.mirror: ''}
  expect:
    code: 422
    fields: ['metadata.annotations[kubernetes.io/config.mirror]']
- update: Pod/plain
  subresource: status
  patch:
    metadata:
      annotations: {kubernetes.io/config.mirror: a}
  expect:
    code: 422
    fields: ['metadata.annotations[kubernetes.io/config.mirror]']
- update: Pod/plain
  subresource: ephemeralcontainers
  patch:
    metadata:
      annotations: {kubernetes.io/config.mirror: a}
  expect: {ok: true}
---
name: resize-with-another-number-of-containers-resets-nothing
about: A resize that adds a container is validated with the metadata that it was sent with.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: app}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    metadata:
      labels: {a: not a value}
      annotations: {container.seccomp.security.alpha.kubernetes.io/main: other}
    spec:
      initContainers:
      - {name: init, image: app}
  expect:
    code: 422
    fields: [metadata.annotations.container.seccomp.security.alpha.kubernetes.io/main, metadata.labels, spec.initContainers]
- update: Pod/p
  subresource: resize
  patch:
    metadata:
      labels: {a: not a value}
    spec:
      containers:
      - {name: other, image: app}
  expect:
    code: 422
    fields: ['spec.containers[0].name']
