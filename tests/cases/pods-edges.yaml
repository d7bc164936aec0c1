name: pod-container-basics-1-25
about: A pod needs a container, and each container a unique valid name and a trimmed image.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers: []
  expect:
    code: 422
    fields: [spec.containers]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - {name: A_, image: img}
      - {name: '', image: img}
      - {name: x, image: img}
      - {name: x, image: img}
      initContainers:
      - {name: x, image: img}
      - {name: y, image: img}
      - {name: y, image: img}
  expect:
    code: 422
    fields: ['spec.containers[0].name', 'spec.containers[1].name', 'spec.containers[3].name', 'spec.initContainers[0].name', 'spec.initContainers[2].name']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - {name: m}
      - {name: main, image: ' i'}
      initContainers:
      - {name: i}
  expect:
    code: 422
    fields: ['spec.containers[0].image', 'spec.containers[1].image', 'spec.initContainers[0].image']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - {name: main, image: img}
      activeDeadlineSeconds: 0
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: e}
    spec:
      containers:
      - name: main
        image: img
        env:
        - name: A
          valueFrom: {}
        lifecycle:
          postStart: {}
  expect:
    code: 422
    fields: ['spec.containers[0].env[0].valueFrom', 'spec.containers[0].lifecycle.postStart']
---
name: pod-container-basics-1-34
about: A pod needs a container, and each container a unique valid name and a trimmed image.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers: []
  expect:
    code: 422
    fields: [spec.containers]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - {name: A_, image: img}
      - {name: '', image: img}
      - {name: x, image: img}
      - {name: x, image: img}
      initContainers:
      - {name: x, image: img}
      - {name: y, image: img}
      - {name: y, image: img}
  expect:
    code: 422
    fields: ['spec.containers[0].name', 'spec.containers[1].name', 'spec.containers[3].name', 'spec.initContainers[0].name', 'spec.initContainers[2].name']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - {name: m}
      - {name: main, image: ' i'}
      initContainers:
      - {name: i}
  expect:
    code: 422
    fields: ['spec.containers[0].image', 'spec.containers[1].image', 'spec.initContainers[0].image']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - {name: main, image: img}
      activeDeadlineSeconds: 0
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: e}
    spec:
      containers:
      - name: main
        image: img
        env:
        - name: A
          valueFrom: {}
        lifecycle:
          postStart: {}
  expect:
    code: 422
    fields: ['spec.containers[0].env[0].valueFrom', 'spec.containers[0].lifecycle.postStart']
---
name: pod-amounts-1-25
about: Amounts are rounded up and not negative; vendors' are whole; names without a domain come from a fixed set.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: 100u}
          limits: {cpu: '0.9999', memory: '1.0001'}
  observe: ['spec.containers[0].resources']
  expect:
    ok: true
    spec.containers[0].resources:
      limits: {cpu: '1', memory: 1001m}
      requests: {cpu: 1m, memory: 1001m}
- update: Pod/a
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: main
        allocatedResources: {cpu: 100u}
        resources:
          limits: {cpu: 1100u}
  observe: ['status.containerStatuses[0].allocatedResources', 'status.containerStatuses[0].resources']
  expect: {ok: true, 'status.containerStatuses[0].allocatedResources': null, 'status.containerStatuses[0].resources': null}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '-1'}
      initContainers:
      - name: i
        image: img
        resources:
          requests: {memory: '-1'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[cpu]', 'spec.containers[0].resources.requests[cpu]', 'spec.initContainers[0].resources.requests[memory]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {example.com/gpu: 500m}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[example.com/gpu]', 'spec.containers[0].resources.requests[example.com/gpu]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {gpu: '1'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.requests[gpu]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: e}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {requests.a.b/c: '1'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits', 'spec.containers[0].resources.requests[requests.a.b/c]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: f}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {deviceclass.resource.kubernetes.io/gpu: '1'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: g}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '1', hugepages-0: '0', hugepages-x: '1', hugepages-500m: '1', hugepages-2Mi: '0'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[hugepages-0]', 'spec.containers[0].resources.limits[hugepages-500m]', 'spec.containers[0].resources.limits[hugepages-x]',
      'spec.containers[0].resources.requests[hugepages-0]', 'spec.containers[0].resources.requests[hugepages-500m]', 'spec.containers[0].resources.requests[hugepages-x]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: h}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '0'}
          limits: {hugepages-2Mi: -2Mi}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[hugepages-2Mi]', 'spec.containers[0].resources.requests[hugepages-2Mi]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: i}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '0'}
          limits: {cpu: '1', memory: '1'}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: Burstable}
---
name: pod-amounts-1-34
about: Amounts are rounded up and not negative; vendors' are whole; names without a domain come from a fixed set.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: 100u}
          limits: {cpu: '0.9999', memory: '1.0001'}
  observe: ['spec.containers[0].resources']
  expect:
    ok: true
    spec.containers[0].resources:
      limits: {cpu: '1', memory: 1001m}
      requests: {cpu: 1m, memory: 1001m}
- update: Pod/a
  subresource: status
  patch:
    status:
      containerStatuses:
      - name: main
        allocatedResources: {cpu: 100u}
        resources:
          limits: {cpu: 1100u}
  observe: ['status.containerStatuses[0].allocatedResources', 'status.containerStatuses[0].resources']
  expect:
    ok: true
    status.containerStatuses[0].allocatedResources: {cpu: 1m}
    status.containerStatuses[0].resources:
      limits: {cpu: 2m}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '-1'}
      initContainers:
      - name: i
        image: img
        resources:
          requests: {memory: '-1'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[cpu]', 'spec.containers[0].resources.requests[cpu]', 'spec.initContainers[0].resources.requests[memory]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {example.com/gpu: 500m}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[example.com/gpu]', 'spec.containers[0].resources.requests[example.com/gpu]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {gpu: '1'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.requests[gpu]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: e}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {requests.a.b/c: '1'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits', 'spec.containers[0].resources.requests[requests.a.b/c]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: f}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {deviceclass.resource.kubernetes.io/gpu: '1'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: g}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '1', hugepages-0: '0', hugepages-x: '1', hugepages-500m: '1', hugepages-2Mi: '0'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[hugepages-0]', 'spec.containers[0].resources.limits[hugepages-500m]', 'spec.containers[0].resources.limits[hugepages-x]',
      'spec.containers[0].resources.requests[hugepages-0]', 'spec.containers[0].resources.requests[hugepages-500m]', 'spec.containers[0].resources.requests[hugepages-x]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: h}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '0'}
          limits: {hugepages-2Mi: -2Mi}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.limits[hugepages-2Mi]', 'spec.containers[0].resources.requests[hugepages-2Mi]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: i}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '0'}
          limits: {cpu: '1', memory: '1'}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: Burstable}
---
name: pod-level-defaults-and-checks-1-33
about: Pod-level defaults take in huge pages and init containers, and the amounts are checked like a container's.
source: recorded
kubernetes: 1.33.4
gates: {DynamicResourceAllocation: true, PodLevelResources: true, PodObservedGenerationTracking: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '1', hugepages-2Mi: 4Mi}
      resources:
        requests: {cpu: '2'}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {hugepages-2Mi: 4Mi}
      requests: {cpu: '2', hugepages-2Mi: 4Mi}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '1', hugepages-2Mi: 4Mi}
      resources:
        limits: {memory: 1Gi}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {hugepages-2Mi: 4Mi, memory: 1Gi}
      requests: {cpu: '1', hugepages-2Mi: 4Mi, memory: 1Gi}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: s
        image: img
        resources:
          requests: {cpu: '1'}
        restartPolicy: Always
      - name: i
        image: img
        resources:
          requests: {cpu: 1500m}
      resources:
        limits: {cpu: '4'}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {cpu: '4'}
      requests: {cpu: 2500m}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - {name: main, image: img}
      resources:
        requests: {cpu: '2'}
        limits: {cpu: '1'}
  expect:
    code: 422
    fields: [spec.resources.requests]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: e}
    spec:
      containers:
      - {name: main, image: img}
      resources:
        requests: {cpu: '-1'}
  expect:
    code: 422
    fields: ['spec.resources.requests[cpu]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: f}
    spec:
      containers:
      - {name: main, image: img}
      resources:
        limits: {cpu: 100u}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {cpu: 1m}
      requests: {cpu: 1m}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: g}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      resources:
        requests: {cpu: '2'}
  expect: {ok: true}
- update: Pod/g
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: ['[]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: h}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
  expect: {ok: true}
- update: Pod/h
  subresource: resize
  patch:
    spec:
      resources:
        requests: {cpu: '2'}
  observe: [spec.resources, status.qosClass]
  expect: {ok: true, spec.resources: null, status.qosClass: Burstable}
---
name: pod-level-defaults-and-checks-1-34
about: Pod-level defaults take in huge pages and init containers, and the amounts are checked like a container's.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '1', hugepages-2Mi: 4Mi}
      resources:
        requests: {cpu: '2'}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {hugepages-2Mi: 4Mi}
      requests: {cpu: '2', hugepages-2Mi: 4Mi}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: main
        image: img
        resources:
          limits: {cpu: '1', hugepages-2Mi: 4Mi}
      resources:
        limits: {memory: 1Gi}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {hugepages-2Mi: 4Mi, memory: 1Gi}
      requests: {cpu: '1', hugepages-2Mi: 4Mi, memory: 1Gi}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: s
        image: img
        resources:
          requests: {cpu: '1'}
        restartPolicy: Always
      - name: i
        image: img
        resources:
          requests: {cpu: 1500m}
      resources:
        limits: {cpu: '4'}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {cpu: '4'}
      requests: {cpu: 2500m}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - {name: main, image: img}
      resources:
        requests: {cpu: '2'}
        limits: {cpu: '1'}
  expect:
    code: 422
    fields: [spec.resources.requests]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: e}
    spec:
      containers:
      - {name: main, image: img}
      resources:
        requests: {cpu: '-1'}
  expect:
    code: 422
    fields: ['spec.resources.requests[cpu]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: f}
    spec:
      containers:
      - {name: main, image: img}
      resources:
        limits: {cpu: 100u}
  observe: [spec.resources, status.qosClass]
  expect:
    ok: true
    spec.resources:
      limits: {cpu: 1m}
      requests: {cpu: 1m}
    status.qosClass: Burstable
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: g}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      resources:
        requests: {cpu: '2'}
  expect: {ok: true}
- update: Pod/g
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: ['[]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: h}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
  expect: {ok: true}
- update: Pod/h
  subresource: resize
  patch:
    spec:
      resources:
        requests: {cpu: '2'}
  observe: [spec.resources, status.qosClass]
  expect: {ok: true, spec.resources: null, status.qosClass: Burstable}
---
name: pod-update-compares-by-value-1-25
about: Defaults written out, empty values and other spellings of an amount are no change.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
      volumes:
      - name: v
        emptyDir: {sizeLimit: 1Gi}
  expect: {ok: true}
- update: Pod/p
  patch:
    spec:
      terminationGracePeriodSeconds: 30
      restartPolicy: Always
      dnsPolicy: ClusterFirst
      hostNetwork: false
      hostname: ''
      securityContext: {}
      imagePullSecrets: []
      containers:
        0:
          env: []
          tty: false
      volumes:
        0:
          emptyDir: {sizeLimit: '1073741824'}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- update: Pod/p
  patch:
    spec: {automountServiceAccountToken: false}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      nodeSelector: {a: ''}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec: {restartPolicy: Never}
  expect:
    code: 422
    fields: [spec]
---
name: pod-update-compares-by-value-1-34
about: Defaults written out, empty values and other spellings of an amount are no change.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
      volumes:
      - name: v
        emptyDir: {sizeLimit: 1Gi}
  expect: {ok: true}
- update: Pod/p
  patch:
    spec:
      terminationGracePeriodSeconds: 30
      restartPolicy: Always
      dnsPolicy: ClusterFirst
      hostNetwork: false
      hostname: ''
      securityContext: {}
      imagePullSecrets: []
      containers:
        0:
          env: []
          tty: false
      volumes:
        0:
          emptyDir: {sizeLimit: '1073741824'}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 1}
- update: Pod/p
  patch:
    spec: {automountServiceAccountToken: false}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      nodeSelector: {a: ''}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec: {restartPolicy: Never}
  expect:
    code: 422
    fields: [spec]
---
name: pod-update-reports-together-1-25
about: A changed spec is also checked in itself, and only some faults end the comparison.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
      initContainers:
      - {name: i, image: img}
  expect: {ok: true}
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: -1, hostname: x}
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: 2147483648, hostname: x}
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: 0, hostname: x}
  expect:
    code: 422
    fields: [spec, spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resources.requests']
- update: Pod/p
  patch:
    spec:
      containers:
      - {name: main, image: img}
      - {name: b, image: ''}
      initContainers: []
  expect:
    code: 422
    fields: [spec.containers, 'spec.containers[1].image']
- update: Pod/p
  patch:
    spec:
      containers:
        0: {image: ''}
      initContainers: []
  expect:
    code: 422
    fields: ['spec.containers[0].image', spec.initContainers]
- update: Pod/p
  patch:
    spec:
      initContainers:
        0: {image: 'x '}
  expect:
    code: 422
    fields: ['spec.initContainers[0].image']
- update: Pod/p
  patch:
    spec:
      containers:
        0: {name: other}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      initContainers:
        0:
          resources:
            requests: {cpu: '1'}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      ephemeralContainers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [spec, 'spec.ephemeralContainers[0].name']
---
name: pod-update-reports-together-1-31
about: A changed spec is also checked in itself, and only some faults end the comparison.
source: recorded
kubernetes: 1.31.4
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
      initContainers:
      - {name: i, image: img}
  expect: {ok: true}
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: -1, hostname: x}
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: 2147483648, hostname: x}
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: 0, hostname: x}
  expect:
    code: 422
    fields: [spec, spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: ['spec.containers[0].resources.requests']
- update: Pod/p
  patch:
    spec:
      containers:
      - {name: main, image: img}
      - {name: b, image: ''}
      initContainers: []
  expect:
    code: 422
    fields: [spec.containers, 'spec.containers[1].image']
- update: Pod/p
  patch:
    spec:
      containers:
        0: {image: ''}
      initContainers: []
  expect:
    code: 422
    fields: ['spec.containers[0].image', spec.initContainers]
- update: Pod/p
  patch:
    spec:
      initContainers:
        0: {image: 'x '}
  expect:
    code: 422
    fields: ['spec.initContainers[0].image']
- update: Pod/p
  patch:
    spec:
      containers:
        0: {name: other}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      initContainers:
        0:
          resources:
            requests: {cpu: '1'}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      ephemeralContainers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [spec, 'spec.ephemeralContainers[0].name']
---
name: pod-update-reports-together-1-34
about: A changed spec is also checked in itself, and only some faults end the comparison.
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
        image: img
        resources:
          requests: {cpu: '1'}
          limits: {cpu: '1'}
      initContainers:
      - {name: i, image: img}
  expect: {ok: true}
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: -1, hostname: x}
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: 2147483648, hostname: x}
  expect:
    code: 422
    fields: [spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec: {activeDeadlineSeconds: 0, hostname: x}
  expect:
    code: 422
    fields: [spec, spec.activeDeadlineSeconds]
- update: Pod/p
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resources.requests']
- update: Pod/p
  patch:
    spec:
      containers:
      - {name: main, image: img}
      - {name: b, image: ''}
      initContainers: []
  expect:
    code: 422
    fields: [spec.containers, 'spec.containers[1].image']
- update: Pod/p
  patch:
    spec:
      containers:
        0: {image: ''}
      initContainers: []
  expect:
    code: 422
    fields: ['spec.containers[0].image', spec.initContainers]
- update: Pod/p
  patch:
    spec:
      initContainers:
        0: {image: 'x '}
  expect:
    code: 422
    fields: ['spec.initContainers[0].image']
- update: Pod/p
  patch:
    spec:
      containers:
        0: {name: other}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      initContainers:
        0:
          resources:
            requests: {cpu: '1'}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  patch:
    spec:
      ephemeralContainers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [spec, 'spec.ephemeralContainers[0].name']
---
name: resize-and-claims-1-32
about: What a resize does with claims that are added, removed, or used by an init container.
source: recorded
kubernetes: 1.32.3
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true, PodLevelResources: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/a
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            claims:
            - {name: gpu}
  observe: ['spec.containers[0].resources']
  expect:
    ok: true
    spec.containers[0].resources:
      requests: {cpu: '1'}
      claims:
      - {name: gpu}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
          claims:
          - {name: gpu}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/b
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources: {claims: null}
  expect:
    code: 422
    fields: [spec]
- update: Pod/b
  subresource: resize
  patch: {}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: s
        image: img
        resources:
          claims:
          - {name: gpu}
        restartPolicy: Always
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/c
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: i
        image: img
        resources:
          claims:
          - {name: gpu}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/d
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect: {ok: true}
---
name: resize-and-claims-1-33
about: What a resize does with claims that are added, removed, or used by an init container.
source: recorded
kubernetes: 1.33.4
gates: {DynamicResourceAllocation: true, PodLevelResources: true, PodObservedGenerationTracking: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/a
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            claims:
            - {name: gpu}
  observe: ['spec.containers[0].resources']
  expect:
    ok: true
    spec.containers[0].resources:
      requests: {cpu: '1'}
      claims:
      - {name: gpu}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
          claims:
          - {name: gpu}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/b
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources: {claims: null}
  expect:
    code: 422
    fields: [spec]
- update: Pod/b
  subresource: resize
  patch: {}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: s
        image: img
        resources:
          claims:
          - {name: gpu}
        restartPolicy: Always
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/c
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: i
        image: img
        resources:
          claims:
          - {name: gpu}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/d
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect: {ok: true}
---
name: resize-and-claims-1-34
about: What a resize does with claims that are added, removed, or used by an init container.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/a
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            claims:
            - {name: gpu}
  observe: ['spec.containers[0].resources']
  expect:
    ok: true
    spec.containers[0].resources:
      requests: {cpu: '1'}
      claims:
      - {name: gpu}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: b}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
          claims:
          - {name: gpu}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/b
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources: {claims: null}
  expect:
    code: 422
    fields: [spec]
- update: Pod/b
  subresource: resize
  patch: {}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: c}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: s
        image: img
        resources:
          claims:
          - {name: gpu}
        restartPolicy: Always
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/c
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: d}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      initContainers:
      - name: i
        image: img
        resources:
          claims:
          - {name: gpu}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/d
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect: {ok: true}
---
name: update-adds-claims-1-31
about: What an ordinary update does with claims that are added to a container.
source: recorded
kubernetes: 1.31.4
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      resourceClaims:
      - {name: gpu, resourceClaimName: c}
  expect: {ok: true}
- update: Pod/a
  patch:
    spec:
      containers:
        0:
          resources:
            claims:
            - {name: gpu}
  observe: ['spec.containers[0].resources']
  expect:
    ok: true
    spec.containers[0].resources:
      requests: {cpu: '1'}
      claims:
      - {name: gpu}
---
name: resize-edges-1-32
about: Removal, policies and pairing, in containers and init containers.
source: recorded
kubernetes: 1.32.3
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true, PodLevelResources: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1', memory: 1Gi, ephemeral-storage: 1Gi}
          limits: {memory: 2Gi}
      initContainers:
      - name: i
        image: img
        resources:
          requests: {cpu: '1'}
      - name: s
        image: img
        resources:
          requests: {cpu: '1', memory: 1Gi}
        restartPolicy: Always
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {ephemeral-storage: null}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resources.requests']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0:
          resources: {requests: null}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resources:
            requests: {cpu: null}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resources:
            limits: {memory: 2Gi}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
          resources:
            limits: {memory: 1Gi}
  observe: [status.resize]
  expect: {ok: true, status.resize: Proposed}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resizePolicy:
          - {resourceName: x}
  expect:
    code: 422
    fields: ['spec.containers[0].resizePolicy']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0: {name: z}
      initContainers: []
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0: {name: z, image: ''}
      containers:
        0: {image: ''}
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
      - {name: main, image: img}
      - {name: b, image: img}
      initContainers: []
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resources.limits', 'spec.containers[0].resources.requests']
- update: Pod/p
  subresource: resize
  patch:
    metadata:
      finalizers: [a.b/c]
  observe: [metadata.generation, metadata.finalizers]
  expect: {ok: true, metadata.generation: null, metadata.finalizers: null}
---
name: resize-edges-1-33
about: Removal, policies and pairing, in containers and init containers.
source: recorded
kubernetes: 1.33.4
gates: {DynamicResourceAllocation: true, PodLevelResources: true, PodObservedGenerationTracking: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1', memory: 1Gi, ephemeral-storage: 1Gi}
          limits: {memory: 2Gi}
      initContainers:
      - name: i
        image: img
        resources:
          requests: {cpu: '1'}
      - name: s
        image: img
        resources:
          requests: {cpu: '1', memory: 1Gi}
        restartPolicy: Always
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {ephemeral-storage: null}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resources.requests']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0:
          resources: {requests: null}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resources:
            requests: {cpu: null}
  expect:
    code: 422
    fields: ['spec.initContainers[1].resources.requests']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resources:
            limits: {memory: 2Gi}
  observe: [metadata.generation]
  expect:
    code: 422
    fields: ['spec.initContainers[1].resources.limits[memory]']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
          resources:
            limits: {memory: 1Gi}
  observe: [status.resize]
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resizePolicy:
          - {resourceName: x}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resizePolicy']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0: {name: z}
      initContainers: []
  expect:
    code: 422
    fields: ['spec.containers[0].name', spec.initContainers]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0: {name: z, image: ''}
      containers:
        0: {image: ''}
  expect:
    code: 422
    fields: ['spec.initContainers[0].image', 'spec.initContainers[0].name']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
      - {name: main, image: img}
      - {name: b, image: img}
      initContainers: []
  expect:
    code: 422
    fields: [spec, spec.containers, spec.initContainers]
- update: Pod/p
  subresource: resize
  patch:
    metadata:
      finalizers: [a.b/c]
  observe: [metadata.generation, metadata.finalizers]
  expect: {ok: true, metadata.generation: 1, metadata.finalizers: null}
---
name: resize-edges-1-34
about: Removal, policies and pairing, in containers and init containers.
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
        image: img
        resources:
          requests: {cpu: '1', memory: 1Gi, ephemeral-storage: 1Gi}
          limits: {memory: 2Gi}
      initContainers:
      - name: i
        image: img
        resources:
          requests: {cpu: '1'}
      - name: s
        image: img
        resources:
          requests: {cpu: '1', memory: 1Gi}
        restartPolicy: Always
  expect: {ok: true}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {ephemeral-storage: null}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resources.requests']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0:
          resources: {requests: null}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resources:
            requests: {cpu: null}
  expect:
    code: 422
    fields: ['spec.initContainers[1].resources.requests']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resources:
            limits: {memory: 2Gi}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        1:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resizePolicy:
          - {resourceName: memory, restartPolicy: RestartContainer}
          resources:
            limits: {memory: 1Gi}
  observe: [status.resize]
  expect:
    code: 422
    fields: [spec]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resizePolicy:
          - {resourceName: x}
  expect:
    code: 422
    fields: [spec, 'spec.containers[0].resizePolicy']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
        0: {name: z}
      initContainers: []
  expect:
    code: 422
    fields: ['spec.containers[0].name', spec.initContainers]
- update: Pod/p
  subresource: resize
  patch:
    spec:
      initContainers:
        0: {name: z, image: ''}
      containers:
        0: {image: ''}
  expect:
    code: 422
    fields: ['spec.initContainers[0].image', 'spec.initContainers[0].name']
- update: Pod/p
  subresource: resize
  patch:
    spec:
      containers:
      - {name: main, image: img}
      - {name: b, image: img}
      initContainers: []
  expect:
    code: 422
    fields: [spec, spec.containers, spec.initContainers]
- update: Pod/p
  subresource: resize
  patch:
    metadata:
      finalizers: [a.b/c]
  observe: [metadata.generation, metadata.finalizers]
  expect: {ok: true, metadata.generation: 2, metadata.finalizers: null}
---
name: resize-ignores-pod-level-1-32
about: A resize does not take spec.resources, and a pod that has them is refused.
source: recorded
kubernetes: 1.32.3
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true, PodLevelResources: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: g}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
      resources:
        requests: {cpu: '2'}
  expect: {ok: true}
- update: Pod/g
  subresource: resize
  patch:
    spec:
      containers:
        0:
          resources:
            requests: {cpu: '2'}
  expect:
    code: 422
    fields: ['[]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: h}
    spec:
      containers:
      - name: main
        image: img
        resources:
          requests: {cpu: '1'}
  expect: {ok: true}
- update: Pod/h
  subresource: resize
  patch:
    spec:
      resources:
        requests: {cpu: '2'}
  observe: [spec.resources, status.qosClass]
  expect: {ok: true, spec.resources: null, status.qosClass: Burstable}
---
name: create-with-qos-class-1-25
about: Whether a QoS class that is sent with create is kept.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
    status: {qosClass: Guaranteed}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: BestEffort}
- update: Pod/p
  patch:
    spec:
      containers:
        0: {image: b}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status: {qosClass: null}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: null}
---
name: create-with-qos-class-1-29
about: Whether a QoS class that is sent with create is kept.
source: recorded
kubernetes: 1.29.4
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
    status: {qosClass: Guaranteed}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: Guaranteed}
- update: Pod/p
  patch:
    spec:
      containers:
        0: {image: b}
  expect:
    code: 422
    fields: [metadata]
- update: Pod/p
  subresource: status
  patch:
    status: {qosClass: null}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: null}
---
name: create-with-qos-class-1-32
about: Whether a QoS class that is sent with create is kept.
source: recorded
kubernetes: 1.32.3
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true, PodLevelResources: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
    status: {qosClass: Guaranteed}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: Guaranteed}
- update: Pod/p
  patch:
    spec:
      containers:
        0: {image: b}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status: {qosClass: null}
  observe: [status.qosClass]
  expect: {ok: true, status.qosClass: Guaranteed}
---
name: ephemeral-edges-1-25
about: Ephemeral containers are checked like any other, and a static pod takes none.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: s
      annotations: {kubernetes.io/config.mirror: x}
    spec:
      containers:
      - {name: main, image: img}
      nodeName: n
  expect: {ok: true}
- update: Pod/s
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d, image: img}
  expect: {ok: true}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
  expect: {ok: true}
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d}
      - {name: B, image: img}
      - {name: e, image: 'i '}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].image', 'spec.ephemeralContainers[1].name', 'spec.ephemeralContainers[2].image']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        lifecycle: {}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].lifecycle']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        ports: []
        resizePolicy: []
      - name: e
        image: img
        resources:
          limits: {}
      - name: f
        image: img
        resources:
          claims: []
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].ports', 'spec.ephemeralContainers[1].resources']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        resources: {}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- update: Pod/p
  subresource: ephemeralcontainers
  patch: {}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d, image: img}
      - name: e
        image: img
        resources:
          requests: {cpu: '2'}
          limits: {cpu: '1'}
      - name: f
        image: img
        resources:
          claims:
          - {name: gpu}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[1].resources', 'spec.ephemeralContainers[1].resources.requests']
- update: Pod/p
  patch:
    spec:
      ephemeralContainers:
        0: {image: b}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: q}
    spec:
      containers:
      - {name: main, image: img}
      ephemeralContainers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [spec.ephemeralContainers, 'spec.ephemeralContainers[0].name']
---
name: ephemeral-edges-1-29
about: Ephemeral containers are checked like any other, and a static pod takes none.
source: recorded
kubernetes: 1.29.4
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: s
      annotations: {kubernetes.io/config.mirror: x}
    spec:
      containers:
      - {name: main, image: img}
      nodeName: n
  expect: {ok: true}
- update: Pod/s
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d, image: img}
  expect:
    code: 422
    fields: ['[]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
  expect: {ok: true}
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d}
      - {name: B, image: img}
      - {name: e, image: 'i '}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].image', 'spec.ephemeralContainers[1].name', 'spec.ephemeralContainers[2].image']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        lifecycle: {}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].lifecycle']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        ports: []
        resizePolicy: []
      - name: e
        image: img
        resources:
          limits: {}
      - name: f
        image: img
        resources:
          claims: []
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].ports', 'spec.ephemeralContainers[0].resizePolicy', 'spec.ephemeralContainers[1].resources', 'spec.ephemeralContainers[2].resources']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        resources: {}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- update: Pod/p
  subresource: ephemeralcontainers
  patch: {}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d, image: img}
      - name: e
        image: img
        resources:
          requests: {cpu: '2'}
          limits: {cpu: '1'}
      - name: f
        image: img
        resources:
          claims:
          - {name: gpu}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[1].resources', 'spec.ephemeralContainers[1].resources.requests', 'spec.ephemeralContainers[2].resources',
      'spec.ephemeralContainers[2].resources.claims[0]']
- update: Pod/p
  patch:
    spec:
      ephemeralContainers:
        0: {image: b}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: q}
    spec:
      containers:
      - {name: main, image: img}
      ephemeralContainers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [spec.ephemeralContainers, 'spec.ephemeralContainers[0].name']
---
name: ephemeral-edges-1-34
about: Ephemeral containers are checked like any other, and a static pod takes none.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: s
      annotations: {kubernetes.io/config.mirror: x}
    spec:
      containers:
      - {name: main, image: img}
      nodeName: n
  expect: {ok: true}
- update: Pod/s
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d, image: img}
  expect:
    code: 422
    fields: ['[]']
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
  expect: {ok: true}
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d}
      - {name: B, image: img}
      - {name: e, image: 'i '}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].image', 'spec.ephemeralContainers[1].name', 'spec.ephemeralContainers[2].image']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        lifecycle: {}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].lifecycle']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        ports: []
        resizePolicy: []
      - name: e
        image: img
        resources:
          limits: {}
      - name: f
        image: img
        resources:
          claims: []
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[0].ports', 'spec.ephemeralContainers[0].resizePolicy', 'spec.ephemeralContainers[1].resources', 'spec.ephemeralContainers[2].resources']
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - name: d
        image: img
        resources: {}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: Pod/p
  subresource: ephemeralcontainers
  patch: {}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: Pod/p
  subresource: ephemeralcontainers
  patch:
    spec:
      ephemeralContainers:
      - {name: d, image: img}
      - name: e
        image: img
        resources:
          requests: {cpu: '2'}
          limits: {cpu: '1'}
      - name: f
        image: img
        resources:
          claims:
          - {name: gpu}
  expect:
    code: 422
    fields: ['spec.ephemeralContainers[1].resources', 'spec.ephemeralContainers[1].resources.requests', 'spec.ephemeralContainers[2].resources',
      'spec.ephemeralContainers[2].resources.claims[0]']
- update: Pod/p
  patch:
    spec:
      ephemeralContainers:
        0: {image: b}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: q}
    spec:
      containers:
      - {name: main, image: img}
      ephemeralContainers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [spec.ephemeralContainers, 'spec.ephemeralContainers[0].name']
---
name: seccomp-edges-1-25
about: Empty and absolute paths, init containers, and annotations in a status write.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: a
      annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/, container.seccomp.security.alpha.kubernetes.io/i: localhost/a..b, container.seccomp.security.alpha.kubernetes.io/none: unconfined}
    spec:
      containers:
      - {name: main, image: img}
      initContainers:
      - name: i
        image: img
        securityContext: {runAsUser: 1}
  observe: [spec.securityContext, 'spec.initContainers[0].securityContext']
  expect:
    ok: true
    spec.securityContext: null
    spec.initContainers[0].securityContext:
      runAsUser: 1
      seccompProfile: {type: Localhost, localhostProfile: a..b}
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: b
      annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost//a}
    spec:
      containers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [metadata.annotations.seccomp.security.alpha.kubernetes.io/pod, spec.securityContext.seccompProfile.localhostProfile]
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: c
      annotations: {seccomp.security.alpha.kubernetes.io/pod: ''}
    spec:
      containers:
      - {name: main, image: img}
      securityContext:
        seccompProfile: {type: Unconfined}
  expect:
    code: 422
    fields: [metadata.annotations.seccomp.security.alpha.kubernetes.io/pod, spec.securityContext.seccompProfile.type]
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: d
      annotations: {container.seccomp.security.alpha.kubernetes.io/i: runtime/default}
    spec:
      containers:
      - {name: main, image: img}
      initContainers:
      - name: i
        image: img
        securityContext:
          seccompProfile: {type: Localhost, localhostProfile: a}
  expect:
    code: 422
    fields: ['spec.initContainers[0].securityContext.seccompProfile.type']
- update: Pod/a
  subresource: status
  patch:
    metadata:
      annotations: {seccomp.security.alpha.kubernetes.io/pod: x}
  expect:
    code: 422
    fields: [metadata.annotations.seccomp.security.alpha.kubernetes.io/pod]
- update: Pod/a
  subresource: ephemeralcontainers
  patch:
    metadata:
      annotations: {seccomp.security.alpha.kubernetes.io/pod: x}
  expect: {ok: true}
---
name: seccomp-edges-1-34
about: Empty and absolute paths, init containers, and annotations in a status write.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: a
      annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/, container.seccomp.security.alpha.kubernetes.io/i: localhost/a..b, container.seccomp.security.alpha.kubernetes.io/none: unconfined}
    spec:
      containers:
      - {name: main, image: img}
      initContainers:
      - name: i
        image: img
        securityContext: {runAsUser: 1}
  observe: [spec.securityContext, 'spec.initContainers[0].securityContext']
  expect:
    ok: true
    spec.securityContext: null
    spec.initContainers[0].securityContext: {runAsUser: 1}
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: b
      annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost//a}
    spec:
      containers:
      - {name: main, image: img}
  expect:
    code: 422
    fields: [metadata.annotations.seccomp.security.alpha.kubernetes.io/pod]
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: c
      annotations: {seccomp.security.alpha.kubernetes.io/pod: ''}
    spec:
      containers:
      - {name: main, image: img}
      securityContext:
        seccompProfile: {type: Unconfined}
  expect:
    code: 422
    fields: [metadata.annotations.seccomp.security.alpha.kubernetes.io/pod, spec.securityContext.seccompProfile.type]
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: d
      annotations: {container.seccomp.security.alpha.kubernetes.io/i: runtime/default}
    spec:
      containers:
      - {name: main, image: img}
      initContainers:
      - name: i
        image: img
        securityContext:
          seccompProfile: {type: Localhost, localhostProfile: a}
  expect:
    code: 422
    fields: ['spec.initContainers[0].securityContext.seccompProfile.type']
- update: Pod/a
  subresource: status
  patch:
    metadata:
      annotations: {seccomp.security.alpha.kubernetes.io/pod: x}
  expect:
    code: 422
    fields: [metadata.annotations.seccomp.security.alpha.kubernetes.io/pod]
- update: Pod/a
  subresource: ephemeralcontainers
  patch:
    metadata:
      annotations: {seccomp.security.alpha.kubernetes.io/pod: x}
  expect: {ok: true}
---
name: scheduling-gates-edges-1-29
about: Repeats among added gates, and fields appended to a term.
source: recorded
kubernetes: 1.29.4
gates: {InPlacePodVerticalScaling: true, DynamicResourceAllocation: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
      schedulingGates:
      - {name: a}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: a, operator: Exists}
  expect: {ok: true}
- update: Pod/p
  patch:
    spec:
      schedulingGates:
      - {name: b}
      - {name: b}
      - {name: ''}
  expect:
    code: 422
    fields: ['spec.schedulingGates[1]', 'spec.schedulingGates[1].name', 'spec.schedulingGates[2]', 'spec.schedulingGates[2].name']
- update: Pod/p
  patch:
    spec: {affinity: null}
  expect:
    code: 422
    fields: [spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms]
- update: Pod/p
  patch:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: a
                operator: Exists
                values: []
              matchFields:
              - key: metadata.name
                operator: In
                values: [n]
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: null}
- update: Pod/p
  patch:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: a, operator: Exists}
  expect:
    code: 422
    fields: ['spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]']
- update: Pod/p
  patch:
    spec: {schedulingGates: null, nodeName: n}
  expect:
    code: 422
    fields: [spec]
---
name: scheduling-gates-edges-1-34
about: Repeats among added gates, and fields appended to a term.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
      schedulingGates:
      - {name: a}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: a, operator: Exists}
  expect: {ok: true}
- update: Pod/p
  patch:
    spec:
      schedulingGates:
      - {name: b}
      - {name: b}
      - {name: ''}
  expect:
    code: 422
    fields: ['spec.schedulingGates[1]', 'spec.schedulingGates[1].name', 'spec.schedulingGates[2]', 'spec.schedulingGates[2].name']
- update: Pod/p
  patch:
    spec: {affinity: null}
  expect:
    code: 422
    fields: [spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms]
- update: Pod/p
  patch:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: a
                operator: Exists
                values: []
              matchFields:
              - key: metadata.name
                operator: In
                values: [n]
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: Pod/p
  patch:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: a, operator: Exists}
  expect:
    code: 422
    fields: ['spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]']
- update: Pod/p
  patch:
    spec: {schedulingGates: null, nodeName: n}
  expect:
    code: 422
    fields: [spec]
---
name: binding-edges-1-25
about: A binding needs a node, and replaces the condition in its place.
source: recorded
kubernetes: 1.25.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
  expect: {ok: true}
- bind: Pod/p
  node: ''
  expect: {code: 500}
- update: Pod/p
  subresource: status
  patch:
    status:
      nominatedNodeName: n
      conditions:
      - {type: PodScheduled, status: 'False', reason: Unschedulable, message: m}
      - {type: Ready, status: 'False'}
  expect: {ok: true}
- bind: Pod/p
  expect: {ok: true}
- get: Pod/p
  observe: [status.nominatedNodeName, 'status.conditions[0].status', 'status.conditions[0].reason', 'status.conditions[1].type']
  expect: {ok: true, status.nominatedNodeName: n, 'status.conditions[0].status': 'True', 'status.conditions[0].reason': null, 'status.conditions[1].type': Ready}
---
name: binding-edges-1-34
about: A binding needs a node, and replaces the condition in its place.
source: recorded
kubernetes: 1.34.3
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
  expect: {ok: true}
- bind: Pod/p
  node: ''
  expect: {code: 500}
- update: Pod/p
  subresource: status
  patch:
    status:
      nominatedNodeName: n
      conditions:
      - {type: PodScheduled, status: 'False', reason: Unschedulable, message: m}
      - {type: Ready, status: 'False'}
  expect: {ok: true}
- bind: Pod/p
  expect: {ok: true}
- get: Pod/p
  observe: [status.nominatedNodeName, 'status.conditions[0].status', 'status.conditions[0].reason', 'status.conditions[1].type']
  expect: {ok: true, status.nominatedNodeName: n, 'status.conditions[0].status': 'True', 'status.conditions[0].reason': null, 'status.conditions[1].type': Ready}
---
name: status-pairs-conditions-1-33
about: Conditions of one type are paired in order for their observed generation.
source: recorded
kubernetes: 1.33.4
gates: {DynamicResourceAllocation: true, PodLevelResources: true, PodObservedGenerationTracking: true}
steps:
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
      - {name: main, image: img}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status:
      observedGeneration: 1
      conditions:
      - {type: A, status: 'True', observedGeneration: 1}
      - {type: B, status: 'True', observedGeneration: 2}
      - {type: A, status: 'True', observedGeneration: 3}
  expect: {ok: true}
- update: Pod/p
  subresource: status
  patch:
    status:
      observedGeneration: 0
      conditions:
      - {type: A, status: 'True', observedGeneration: 7}
      - {type: A, status: 'True', observedGeneration: 0}
      - {type: A, status: 'True'}
      - {type: B, status: 'True'}
  observe: [status.observedGeneration, status.conditions]
  expect:
    ok: true
    status.observedGeneration: 1
    status.conditions:
    - {type: A, observedGeneration: 7, status: 'True'}
    - {type: A, observedGeneration: 3, status: 'True'}
    - {type: A, status: 'True'}
    - {type: B, observedGeneration: 2, status: 'True'}
