name: random-0
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com']}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- {ResourceSlice: node-b-nic, spec: {driver: nic.example.com, nodeName: node-b, pool: node-b, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]}}
- {Node: node-c, labels: {zone: x}, allocatable: {cpu: 8}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main:
        results: [[gpu, gpu.example.com, node-c, gpu-0], [gpu, gpu.example.com, node-c, gpu-1], [gpu, gpu.example.com, node-c, gpu-2]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-c
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-1], [gpu, gpu.example.com, node-b, gpu-2], [nic, nic.example.com, node-b, nic-0]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p3
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 2, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}, {name: any, deviceClassName: gpu, count: 3}]
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  requests: {cpu: 500m}
  expect: {outcome: unschedulable}
- place: p4
  claims: {main: shared}
  spec: {nodeSelector: {zone: x}}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-3], [gpu, gpu.example.com, node-b, gpu-4], [gpu, gpu.example.com, node-b, gpu-5]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p5
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}]}]
  expect:
    outcome: bound
    feasible: [node-a, node-c]
    node: node-a
    claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-1]], config: [[FromClass, [gpu/best], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- {place: p6, claims: {main: shared}, requests: {cpu: '5'}, expect: {outcome: unschedulable}}
- place: p7
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 3}, {name: any, deviceClassName: gpu}]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu/any, gpu.example.com, node-a, gpu-2]]
        config: [[FromClass, [gpu/any], gpu.example.com, {mode: safe}], [FromClaim, [], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
---
name: random-1
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- DeviceClass: gpu
  spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/gpu}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-whole
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - {name: gpu-0-d, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-0, counters: {d: 1}}]}
    - name: gpu-0-right
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-0-a
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-1-right
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-b
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {b: 1}}]
    - name: gpu-1-c
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - name: gpu-5
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
    - {name: gpu-6, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - name: gpu-7
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]}}
- place: p0
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu/any]}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-a, gpu-1-right], [gpu/best, gpu.example.com, node-a, gpu-1-b]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p1
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '5'}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      main: {results: [[gpu, gpu.example.com, node-a, gpu-0-d], [gpu, gpu.example.com, node-a, gpu-0-a]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}
- place: p2
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: y}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p3
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-1]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}}
- place: p4
  claims: {main: shared, more: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-2], [gpu, gpu.example.com, node-b, gpu-3], [gpu, gpu.example.com, node-b, gpu-4]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]]
        nodeSelector: node-b
      more: {results: [[gpu, gpu.example.com, node-b, gpu-6]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}
- place: p5
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  expect: {outcome: unschedulable}
- place: p7
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  expect: {outcome: unschedulable}
---
name: random-2
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com']}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-6, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0], [nic, nic.example.com, node-a, nic-0]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]}}
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-1]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}], [FromClaim, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
- place: p2
  claims: {main: shared}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-2]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p3
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, count: 3}]}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      main: {results: [[gpu/best, gpu.example.com, node-a, gpu-3]], config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}]], nodeSelector: node-a}
      more: {results: [[gpu, gpu.example.com, node-a, gpu-4]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-5]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}], [FromClaim, [gpu], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}}
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: y}}
  expect: {outcome: unschedulable}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-6]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-1], [nic, nic.example.com, node-b, nic-0]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]]
        nodeSelector: node-b
---
name: random-3
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}, taints: [{key: example.com/health, value: poor, effect: NoExecute}]}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
- place: p0
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], config: [[FromClaim, [], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, count: 2, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}
        - {name: any, deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-1], [gpu/best, gpu.example.com, node-a, gpu-2]], nodeSelector: node-a}}
- place: p2
  claims:
    main:
      requests:
      - {name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}, {name: any, deviceClassName: gpu}]}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}
  requests: {cpu: '2'}
  spec: {nodeSelector: {zone: y}}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main: {results: [[gpu/best, gpu.example.com, node-b, gpu-0], [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 1572864000}, shareID: true}]], nodeSelector: node-b}
- place: p3
  claims:
    main: shared
    more:
      requests:
      - name: gpu
        firstAvailable:
        - name: best
          deviceClassName: gpu
          selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']
          tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
        - name: any
          deviceClassName: gpu
          count: 3
          selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']
          tolerations: [{key: example.com/health, operator: Exists}]
      - {name: nic, exactly: {deviceClassName: nic}}
  spec: {nodeSelector: {zone: y}}
  expect: {outcome: unschedulable}
- place: p4
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - name: best
          deviceClassName: gpu
          selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']
          tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
        - {name: any, deviceClassName: gpu, count: 3}
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b}}}
- place: p5
  requests: {example.com/gpu: 1}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {(extended): {results: [[container-0-request-0, gpu.example.com, node-b, gpu-2]], nodeSelector: node-b, mappings: [[main, example.com/gpu, container-0-request-0]]}}
- place: p6
  claims:
    main: {requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu}]}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-3]], nodeSelector: node-b}}}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}}]}}
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-4]], nodeSelector: node-b}}}
---
name: random-4
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com']}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 4}, spec: {taints: [{key: example.com/team, value: x, effect: NoSchedule}]}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- {ResourceSlice: node-b-nic, spec: {driver: nic.example.com, nodeName: node-b, pool: node-b, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]}}
- ResourceClaim: shared
  spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}
- place: p0
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}], [FromClaim, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p1
  claims: {main: shared}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1], [gpu, gpu.example.com, node-a, gpu-2]], config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0], [nic, nic.example.com, node-a, nic-0]], config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p3
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu, count: 2}]}]}}
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: y}}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-b, gpu-1], [gpu/best, gpu.example.com, node-b, gpu-2]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- {place: p4, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}, expect: {outcome: unschedulable}}
- place: p5
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}]}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  expect: {outcome: unschedulable}
- place: p6
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}, {name: any, deviceClassName: gpu, count: 2}]}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: '5'}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: shared}
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-1], [gpu, gpu.example.com, node-a, gpu-2]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
        consumers: [p1, p7]
---
name: random-5
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-b
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-d
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - {name: gpu-0-left, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]}
    - name: gpu-0-a
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-1-c
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-whole
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - {name: gpu-1-left, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-a
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-b
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-c
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-left
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-1-right
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-b
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {b: 1}}]
    - name: gpu-1-d
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-right
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-0-whole
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-0-c
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-left
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-1-whole
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-right
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-c
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - {name: gpu-1-a, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-1, counters: {a: 1}}]}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- ResourceClaim: shared
  spec:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100'''], tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}
- place: p0
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}, {name: any, deviceClassName: gpu, count: 2}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-0-b]], nodeSelector: node-a}}}
- place: p1
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main: {results: [[gpu, gpu.example.com, node-a, gpu-0-d], [gpu, gpu.example.com, node-a, gpu-0-a]], config: [[FromClaim, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))'], adminAccess: true}}]}}
  spec: {nodeSelector: {zone: x}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1-c, {adminAccess: true}]], nodeSelector: node-a}}}
- place: p3
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 3}, {name: any, deviceClassName: gpu, count: 3}]}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1-c]], nodeSelector: node-a}}}
- place: p5
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 512Mi}}}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-1-a], [nic, nic.example.com, node-a, nic-0, {consumedCapacity: {bandwidth: 1073741824}, shareID: true}]]
        config: [[FromClaim, [], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p6
  requests: {cpu: '5', example.com/gpu: 2}
  spec: {nodeSelector: {zone: y}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      (extended):
        results: [[container-0-request-1, gpu.example.com, node-b, gpu-0-a], [container-0-request-1, gpu.example.com, node-b, gpu-0-b]]
        nodeSelector: node-b
        mappings: [[main, example.com/gpu, container-0-request-1]]
- place: p7
  requests: {cpu: '5', example.com/gpu: 2}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      (extended):
        results: [[container-0-request-1, gpu.example.com, node-c, gpu-0-right], [container-0-request-1, gpu.example.com, node-c, gpu-0-left]]
        nodeSelector: node-c
        mappings: [[main, example.com/gpu, container-0-request-1]]
---
name: random-6
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}]}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 4}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- {ResourceSlice: node-a-nic, spec: {driver: nic.example.com, nodeName: node-a, pool: node-a, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- {ResourceSlice: node-b-nic, spec: {driver: nic.example.com, nodeName: node-b, pool: node-b, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0], [gpu, gpu.example.com, node-a, gpu-1]], nodeSelector: node-a}}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
        - {name: any, deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-2]], nodeSelector: node-a}}}
- place: p2
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}, {name: nic, exactly: {deviceClassName: nic}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p3
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p4
  claims: {main: shared}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-3]], nodeSelector: node-a}}}
- place: p5
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-1]], config: [[FromClaim, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}}
- place: p6
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '5'}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-2]], nodeSelector: node-b}}}
---
name: random-7
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- DeviceClass: nic
  spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/nic}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-d
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - name: gpu-0-a
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-b
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-right
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-1-whole
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - {name: gpu-1-b, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-1, counters: {b: 1}}]}
    - name: gpu-1-right
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - {name: gpu-0-a, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-0, counters: {a: 1}}]}
    - name: gpu-0-b
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-c
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-right
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-whole
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-c
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-b
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {b: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-6, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- ResourceClaim: shared
  spec:
    requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100'''], tolerations: [{key: example.com/health, operator: Exists}]}}]
- place: p0
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, tolerations: [{key: example.com/health, operator: Exists}]}}, {name: nic, exactly: {deviceClassName: nic}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results:
        - [gpu, gpu.example.com, node-a, gpu-0-d]
        - [gpu, gpu.example.com, node-a, gpu-1-whole]
        - [nic, nic.example.com, node-a, nic-0, {consumedCapacity: {bandwidth: 1073741824}, shareID: true}]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0-a], [gpu, gpu.example.com, node-a, gpu-0-b]], nodeSelector: node-a}}
- place: p2
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}
        - {name: any, deviceClassName: gpu, count: 3, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
    more:
      requests:
      - name: gpu
        exactly: {deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].model == ''a100'''], tolerations: [{key: example.com/health, operator: Exists}]}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main: {results: [[gpu/best, gpu.example.com, node-b, gpu-0-b]], config: [[FromClaim, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}
      more: {results: [[gpu, gpu.example.com, node-b, gpu-0-a], [gpu, gpu.example.com, node-b, gpu-1-left], [gpu, gpu.example.com, node-b, gpu-1-c]], nodeSelector: node-b}
- {place: p3, requests: {cpu: 500m, example.com/gpu: 1}, spec: {nodeSelector: {zone: y}}, expect: {outcome: unschedulable}}
- place: p4
  requests: {cpu: 500m, example.com/gpu: 1}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims: {(extended): {results: [[container-0-request-1, gpu.example.com, node-b, gpu-0-c]], nodeSelector: node-b, mappings: [[main, example.com/gpu, container-0-request-1]]}}
- place: p5
  requests: {example.com/gpu: 1}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims: {(extended): {results: [[container-0-request-0, gpu.example.com, node-c, gpu-0]], nodeSelector: node-c, mappings: [[main, example.com/gpu, container-0-request-0]]}}
- place: p6
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, tolerations: [{key: example.com/health, operator: Exists}], adminAccess: true}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: x}}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main:
        results: [[gpu, gpu.example.com, node-c, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, node-c, gpu-1, {adminAccess: true}]]
        config: [[FromClaim, [], gpu.example.com, {mode: safe}]]
        nodeSelector: node-c
- place: p7
  requests: {cpu: '2', example.com/gpu: 2}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      (extended):
        results: [[container-0-request-1, gpu.example.com, node-c, gpu-1], [container-0-request-1, gpu.example.com, node-c, gpu-2]]
        nodeSelector: node-c
        mappings: [[main, example.com/gpu, container-0-request-1]]
---
name: random-8
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}]}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}, spec: {taints: [{key: example.com/team, value: x, effect: NoSchedule}]}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}}
    - {name: gpu-6, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- {ResourceSlice: node-b-nic, spec: {driver: nic.example.com, nodeName: node-b, pool: node-b, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}}]}}
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p1
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 3}, {name: any, deviceClassName: gpu}]}]}}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-1], [gpu/best, gpu.example.com, node-b, gpu-2], [gpu/best, gpu.example.com, node-b, gpu-3]], nodeSelector: node-b}}
- place: p2
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}
    more:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: 500m}
  expect: {outcome: unschedulable}
- place: p3
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}, {name: nic, exactly: {deviceClassName: nic}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-4]], nodeSelector: node-b}}}
- place: p5
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}
      - {name: nic, exactly: {deviceClassName: nic}}
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]
  requests: {cpu: 500m}
  expect: {outcome: unschedulable}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  spec: {nodeSelector: {zone: y}}
  expect: {outcome: unschedulable}
---
name: random-9
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- DeviceClass: gpu
  spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}], extendedResourceName: example.com/gpu}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-b
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-right
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-0-a
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-whole
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-c
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-whole
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-right
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-left
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-0-c
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-b
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-a
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-left
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-right
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-d
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]}}
- place: p0
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}], adminAccess: true}}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 512Mi}}}}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-0, {adminAccess: true}], [nic, nic.example.com, node-a, nic-0, {consumedCapacity: {bandwidth: 1073741824}, shareID: true}]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}]}}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-2], [gpu, gpu.example.com, node-a, gpu-3], [gpu, gpu.example.com, node-a, gpu-4]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
- place: p2
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}
        - name: any
          deviceClassName: gpu
          allocationMode: All
          selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']
          tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-0]], config: [[FromClass, [gpu/best], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p3
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  requests: {cpu: 500m}
  expect: {outcome: unschedulable}
- place: p4
  requests: {example.com/gpu: 2}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-0, gpu.example.com, node-a, gpu-1], [container-0-request-0, gpu.example.com, node-a, gpu-5]]
        config: [[FromClass, [container-0-request-0], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-0]]
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0-b], [gpu, gpu.example.com, node-b, gpu-0-a], [gpu, gpu.example.com, node-b, gpu-1-c]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p6
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main: {results: [[gpu, gpu.example.com, node-c, gpu-0-left], [gpu, gpu.example.com, node-c, gpu-0-c]], config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-c}
---
name: random-10
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}]}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}]}}
- place: p0
  claims: {main: shared}
  requests: {cpu: '2'}
  spec: {nodeSelector: {zone: y}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-3]], nodeSelector: node-b}}}
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a}}}
- place: p2
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1]], config: [[FromClaim, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p3
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}, {name: nic, exactly: {deviceClassName: nic}}]
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-1], [gpu, gpu.example.com, node-b, gpu-2], [nic, nic.example.com, node-b, nic-0]]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-b
- place: p4
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}
      - {name: nic, exactly: {deviceClassName: nic}}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-2], [nic, nic.example.com, node-a, nic-0]], config: [[FromClass, [nic], nic.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}}
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: bound, feasible: [node-a], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-3]], nodeSelector: node-a}}}
- place: p6
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}}, {name: nic, exactly: {deviceClassName: nic}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  spec: {nodeSelector: {zone: y}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-4], [nic, nic.example.com, node-b, nic-1]]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}], [FromClaim, [], gpu.example.com, {mode: fast}]]
        nodeSelector: node-b
- {place: p7, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, requests: {cpu: '5'}, expect: {outcome: unschedulable}}
---
name: random-11
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- DeviceClass: nic
  spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/nic}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-a
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-left
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-0-whole
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-0-d
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - {name: gpu-1-c, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-1, counters: {c: 1}}]}
    - name: gpu-1-d
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]}}
- place: p0
  claims:
    main:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          allocationMode: All
          selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']
          tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
  expect:
    outcome: bound
    feasible: [node-a, node-c]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0-a], [gpu, gpu.example.com, node-a, gpu-1-c], [gpu, gpu.example.com, node-a, gpu-1-left]], nodeSelector: node-a}}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}, {name: any, deviceClassName: gpu, count: 2}]
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-0-d]], nodeSelector: node-a}}}
- place: p2
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}, {name: any, deviceClassName: gpu}]
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu/any, gpu.example.com, node-a, gpu-1-d]], nodeSelector: node-a}}}
- place: p3
  claims: {main: shared}
  expect: {outcome: bound, feasible: [node-b, node-c], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: 500m}
  expect: {outcome: bound, feasible: [node-b, node-c], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b}}}
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}
  requests: {cpu: '5'}
  spec: {nodeSelector: {zone: x}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main:
        results: [[gpu, gpu.example.com, node-c, gpu-0], [nic, nic.example.com, node-c, nic-0, {consumedCapacity: {bandwidth: 2147483648}, shareID: true}]]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-c
- {place: p7, requests: {example.com/gpu: 2}, spec: {nodeSelector: {zone: x}}, expect: {outcome: unschedulable}}
---
name: random-12
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: safe}}}]}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-6, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-7, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-6, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- {ResourceSlice: node-b-nic, spec: {driver: nic.example.com, nodeName: node-b, pool: node-b, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {Node: node-c, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- {ResourceSlice: node-c-nic, spec: {driver: nic.example.com, nodeName: node-c, pool: node-c, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]}}
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-3]], nodeSelector: node-a}}}
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}, more: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main: {results: [[gpu, gpu.example.com, node-a, gpu-0], [nic, nic.example.com, node-a, nic-0]], config: [[FromClass, [nic], nic.example.com, {mode: safe}]], nodeSelector: node-a}
      more: {results: [[gpu, gpu.example.com, node-a, gpu-1]], nodeSelector: node-a}
- place: p2
  claims: {main: shared}
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-7]], nodeSelector: node-a}}}
- place: p3
  claims: {main: shared}
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-a], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-7]], nodeSelector: node-a, consumers: [p2, p3]}}}
- place: p4
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
- place: p5
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}
      - {name: nic, exactly: {deviceClassName: nic}}
    more:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-1], [gpu, gpu.example.com, node-b, gpu-2], [nic, nic.example.com, node-b, nic-0]]
        config: [[FromClass, [nic], nic.example.com, {mode: safe}]]
        nodeSelector: node-b
      more:
        results: [[gpu, gpu.example.com, node-b, gpu-4], [gpu, gpu.example.com, node-b, gpu-5], [gpu, gpu.example.com, node-b, gpu-6]]
        config: [[FromClaim, [], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p6
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}, {name: nic, exactly: {deviceClassName: nic}}]}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims:
      main: {results: [[gpu, gpu.example.com, node-a, gpu-2], [nic, nic.example.com, node-a, nic-1]], config: [[FromClass, [nic], nic.example.com, {mode: safe}]], nodeSelector: node-a}
      more:
        results: [[gpu, gpu.example.com, node-a, gpu-4], [gpu, gpu.example.com, node-a, gpu-5], [nic, nic.example.com, node-a, nic-2]]
        config: [[FromClass, [nic], nic.example.com, {mode: safe}]]
        nodeSelector: node-a
- place: p7
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, allocationMode: All, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}
      - {name: nic, exactly: {deviceClassName: nic}}
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main:
        results:
        - [gpu, gpu.example.com, node-c, gpu-0]
        - [gpu, gpu.example.com, node-c, gpu-1]
        - [gpu, gpu.example.com, node-c, gpu-2]
        - [gpu, gpu.example.com, node-c, gpu-3]
        - [gpu, gpu.example.com, node-c, gpu-4]
        - [gpu, gpu.example.com, node-c, gpu-5]
        - [nic, nic.example.com, node-c, nic-0]
        config: [[FromClass, [nic], nic.example.com, {mode: safe}]]
        nodeSelector: node-c
---
name: random-13
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-whole
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-0-b
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-c
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-a
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-1-b
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {b: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-c
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-right
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: gpu-0
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}
- place: p0
  requests: {example.com/gpu: 2}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-0, gpu.example.com, node-a, gpu-0-whole], [container-0-request-0, gpu.example.com, node-a, gpu-1-b]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-0]]
- place: p1
  claims: {main: shared}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b}}}
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1-right]], nodeSelector: node-a}}}
- place: p3
  claims: {main: shared}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b, consumers: [p1, p3]}}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}]}}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-2], [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 2147483648}, shareID: true}]], nodeSelector: node-b}}
- place: p5
  claims:
    main:
      requests:
      - name: gpu
        exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))'], tolerations: [{key: example.com/health, operator: Exists}]}
      - {name: nic, exactly: {deviceClassName: nic}}
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]
  spec: {nodeSelector: {zone: x}}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-4], [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 2147483648}, shareID: true}]]
        config: [[FromClaim, [], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p6
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu, count: 2, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu/any]}]
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-3], [gpu/best, gpu.example.com, node-b, gpu-5]], nodeSelector: node-b}}
- place: p7
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu}]}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: 500m}
  expect: {outcome: bound, feasible: [node-c], node: node-c, claims: {main: {results: [[gpu/any, gpu.example.com, node-c, gpu-1]], nodeSelector: node-c}}}
---
name: random-14
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: safe}}}]}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-6, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 80Gi}}
    - {name: gpu-7, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- {ResourceSlice: node-a-nic, spec: {driver: nic.example.com, nodeName: node-a, pool: node-a, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]}}
- place: p0
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 3}, {name: any, deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}]
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
    more:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}]
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-a, gpu-0], [gpu/best, gpu.example.com, node-a, gpu-4], [gpu/best, gpu.example.com, node-a, gpu-5], [nic, nic.example.com, node-a, nic-0]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}], [FromClass, [nic], nic.example.com, {mode: safe}]]
        nodeSelector: node-a
      more: {results: [[gpu/best, gpu.example.com, node-a, gpu-1]], config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}]], nodeSelector: node-a}
- place: p1
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}}, {name: nic, exactly: {deviceClassName: nic}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-1], [nic, nic.example.com, node-b, nic-0]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}], [FromClass, [nic], nic.example.com, {mode: safe}], [FromClaim, [], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}}]}}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-2]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p3
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]}
  requests: {cpu: '5'}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main: {results: [[gpu, gpu.example.com, node-b, gpu-3]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}
      more:
        results: [[gpu, gpu.example.com, node-b, gpu-0], [gpu, gpu.example.com, node-b, gpu-2], [gpu, gpu.example.com, node-b, gpu-4]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]]
        nodeSelector: node-b
- place: p4
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}, {name: nic, exactly: {deviceClassName: nic}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  expect: {outcome: unschedulable}
- place: p5
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}
      - {name: nic, exactly: {deviceClassName: nic}}
  expect: {outcome: unschedulable}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]}}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-3]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p7
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: unschedulable}
---
name: random-15
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- DeviceClass: nic
  spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/nic}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: NoSchedule}]}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-b
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-left
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - {name: gpu-0-a, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-0, counters: {a: 1}}]}
    - name: gpu-0-c
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - {name: gpu-1-c, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-1, counters: {c: 1}}]}
    - name: gpu-1-right
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-whole
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}]}}
- place: p0
  claims:
    main:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']
          tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-2]], nodeSelector: node-a}}}
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}}
  expect: {outcome: unschedulable}
- place: p2
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 7Gi}}}}
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
- place: p3
  requests: {example.com/gpu: 1}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {(extended): {results: [[container-0-request-0, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a, mappings: [[main, example.com/gpu, container-0-request-0]]}}
- place: p4
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}
        - {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-0-left]], nodeSelector: node-b}}}
- place: p5
  requests: {cpu: 500m, example.com/gpu: 1}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {(extended): {results: [[container-0-request-1, gpu.example.com, node-b, gpu-1-c]], nodeSelector: node-b, mappings: [[main, example.com/gpu, container-0-request-1]]}}
- place: p6
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-1-a, {adminAccess: true}]], config: [[FromClaim, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}}
- {place: p7, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]}}, spec: {nodeSelector: {zone: x}}, expect: {outcome: unschedulable}}
---
name: random-16
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: safe}}}]}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 4}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-6, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  requests: {cpu: '5'}
  expect: {outcome: unschedulable}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}
        - {name: any, deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-a, gpu-2], [gpu/best, gpu.example.com, node-a, gpu-3], [gpu/best, gpu.example.com, node-a, gpu-5], [gpu/best, gpu.example.com, node-a, gpu-6]]
        nodeSelector: node-a
      more: {results: [[gpu, gpu.example.com, node-a, gpu-0, {adminAccess: true}]], config: [[FromClaim, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-a}
- place: p2
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu}]}, {name: nic, exactly: {deviceClassName: nic}}]}}
  requests: {cpu: '5'}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main: {results: [[gpu/best, gpu.example.com, node-c, gpu-0], [nic, nic.example.com, node-c, nic-0]], config: [[FromClass, [nic], nic.example.com, {mode: safe}]], nodeSelector: node-c}
- place: p3
  claims: {main: shared}
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0], [gpu, gpu.example.com, node-a, gpu-1], [gpu, gpu.example.com, node-a, gpu-4]], nodeSelector: node-a}}
- place: p4
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}, {name: nic, exactly: {deviceClassName: nic}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-1], [nic, nic.example.com, node-b, nic-0]], config: [[FromClass, [nic], nic.example.com, {mode: safe}]], nodeSelector: node-b}}
- place: p5
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]}
    more:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}
      more: {results: [[gpu, gpu.example.com, node-b, gpu-2]], config: [[FromClaim, [], gpu.example.com, {mode: fast}]], nodeSelector: node-b}
- place: p6
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [node-b, node-c], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-3]], nodeSelector: node-b}}}
---
name: random-17
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- DeviceClass: nic
  spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: safe}}}], extendedResourceName: example.com/nic}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}], unschedulable: true}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-whole
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-0-left
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-0-c
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-d
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - name: gpu-1-c
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-whole
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-right
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: gpu-0
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}}]}}
- place: p0
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
  expect: {outcome: unschedulable}
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 512Mi}}}}]}}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p2
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  expect: {outcome: unschedulable}
- place: p3
  requests: {example.com/gpu: 1}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims: {(extended): {results: [[container-0-request-0, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b, mappings: [[main, example.com/gpu, container-0-request-0]]}}
- place: p4
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}
        - {name: any, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}
  expect: {outcome: bound, feasible: [node-c], node: node-c, claims: {main: {results: [[gpu/any, gpu.example.com, node-c, gpu-0]], nodeSelector: node-c}}}
- place: p5
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, count: 3}
        - name: any
          deviceClassName: gpu
          count: 2
          selectors: ['device.attributes[''gpu.example.com''].cores >= 8']
          tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}
  requests: {cpu: 500m}
  expect: {outcome: unschedulable}
- place: p6
  claims: {main: shared}
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-b, node-c], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-c], node: node-c, claims: {main: {results: [[gpu, gpu.example.com, node-c, gpu-1]], nodeSelector: node-c}}}
---
name: random-18
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: safe}}}]}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]}}
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-2]], nodeSelector: node-a}}}
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-2]], nodeSelector: node-b}}}
- place: p2
  claims: {main: shared}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a}}}
- place: p3
  claims: {main: shared}
  expect: {outcome: bound, feasible: [node-a], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a, consumers: [p2, p3]}}}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p5
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1]], nodeSelector: node-a}}}
- place: p6
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p7
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, count: 2, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}]
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b}}}
---
name: random-19
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-c
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-a
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-whole
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-0-left
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-1-d
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
    - name: gpu-1-left
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-whole
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 16}, spec: {unschedulable: true}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-a
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-b
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-right
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-0-d
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - name: gpu-1-whole
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-c
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-right
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  requests: {example.com/gpu: 2}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-0, gpu.example.com, node-a, gpu-0-c], [container-0-request-0, gpu.example.com, node-a, gpu-0-a]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-0]]
- place: p1
  requests: {cpu: 500m, example.com/gpu: 2}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-1, gpu.example.com, node-a, gpu-1-d], [container-0-request-1, gpu.example.com, node-a, gpu-1-left]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-1]]
- place: p2
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu}
        - name: any
          deviceClassName: gpu
          count: 3
          selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']
          tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu/any]}]
  expect: {outcome: unschedulable}
- place: p3
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 512Mi}}}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- {place: p4, requests: {example.com/gpu: 2}, expect: {outcome: unschedulable}}
- place: p5
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - name: best
          deviceClassName: gpu
          selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']
          tolerations: [{key: example.com/health, operator: Exists}]
        - {name: any, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 512Mi}}}}
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: y}}
  expect: {outcome: unschedulable}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  requests: {cpu: 500m}
  expect: {outcome: unschedulable}
---
name: random-20
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com']}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 4}, spec: {taints: [{key: example.com/team, value: x, effect: NoSchedule}]}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- {ResourceSlice: node-a-nic, spec: {driver: nic.example.com, nodeName: node-a, pool: node-a, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0, {adminAccess: true}]], nodeSelector: node-b}}}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
        - {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]}}
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
- place: p3
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-1], [nic, nic.example.com, node-b, nic-0]], nodeSelector: node-b}}}
- {place: p4, claims: {main: shared}, expect: {outcome: unschedulable}}
- place: p5
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic}}]}
    more:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}]
  requests: {cpu: '5'}
  expect: {outcome: unschedulable}
- {place: p6, claims: {main: shared}, expect: {outcome: unschedulable}}
- place: p7
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 3}, {name: any, deviceClassName: gpu}]}]}}
  expect: {outcome: unschedulable}
---
name: random-21
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 80Gi}}
    - {name: gpu-6, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-7, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - name: gpu-3
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims:
    main: shared
    more:
      requests:
      - {name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}, {name: any, deviceClassName: gpu}]}
      - {name: nic, exactly: {deviceClassName: nic}}
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu/any]}]
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a}
      more: {results: [[gpu/best, gpu.example.com, node-a, gpu-1], [nic, nic.example.com, node-a, nic-0, {consumedCapacity: {bandwidth: 10737418240}, shareID: true}]], nodeSelector: node-a}
- place: p1
  requests: {cpu: 500m, example.com/gpu: 2}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-1, gpu.example.com, node-a, gpu-2], [container-0-request-1, gpu.example.com, node-a, gpu-3]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-1]]
- place: p2
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}
        - {name: any, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: '2'}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-4]], nodeSelector: node-a}}}
- place: p3
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))'], adminAccess: true}}
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-2, {adminAccess: true}], [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 10737418240}, shareID: true}]]
        nodeSelector: node-b
- place: p4
  requests: {example.com/gpu: 1}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {(extended): {results: [[container-0-request-0, gpu.example.com, node-a, gpu-5]], nodeSelector: node-a, mappings: [[main, example.com/gpu, container-0-request-0]]}}
- place: p5
  claims: {main: shared}
  expect: {outcome: bound, feasible: [node-a], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a, consumers: [p0, p5]}}}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, adminAccess: true}}]}}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, node-a, gpu-1, {adminAccess: true}]], nodeSelector: node-a}}
- place: p7
  claims: {main: shared}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a, consumers: [p0, p5, p7]}}}
---
name: random-22
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: safe}}}]}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 16}, spec: {unschedulable: true}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  requests: {cpu: '5'}
  spec: {nodeSelector: {zone: y}}
  expect: {outcome: unschedulable}
- place: p1
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}, {name: nic, exactly: {deviceClassName: nic}}]
  requests: {cpu: '5'}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: unschedulable}
- place: p2
  claims:
    main:
      requests:
      - {name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}, {name: any, deviceClassName: gpu}]}
      - {name: nic, exactly: {deviceClassName: nic}}
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]
  spec: {nodeSelector: {zone: x}}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-a, gpu-2], [nic, nic.example.com, node-a, nic-0]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}], [FromClass, [nic], nic.example.com, {mode: safe}], [FromClaim, [], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
- place: p3
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}, {name: nic, exactly: {deviceClassName: nic}}]}
  expect: {outcome: unschedulable}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- {place: p5, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic}}]}}, expect: {outcome: unschedulable}}
- place: p6
  claims: {main: shared}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  requests: {cpu: '5'}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: unschedulable}
---
name: random-23
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- DeviceClass: gpu
  spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/gpu}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 4}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-d
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - name: gpu-0-a
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-right
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-0-left
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-1-d
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
    - name: gpu-1-a
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-c
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-a
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-c
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-d
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - name: gpu-0-b
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-1-right
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-d
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
    - name: gpu-1-b
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {b: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-c
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-whole
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-0-right
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-0-left
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - {name: gpu-1-left, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]}
    - name: gpu-1-b
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {b: 1}}]
    - name: gpu-1-whole
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-a
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
- place: p0
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))'], adminAccess: true}}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 7Gi}}}}
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]
  requests: {cpu: '5'}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main:
        results: [[gpu, gpu.example.com, node-c, gpu-1-b, {adminAccess: true}], [nic, nic.example.com, node-c, nic-0, {consumedCapacity: {bandwidth: 8589934592}, shareID: true}]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}], [FromClaim, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-c
- place: p1
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}
    more:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 512Mi}}}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p2
  requests: {cpu: '5', example.com/gpu: 1}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      (extended):
        results: [[container-0-request-1, gpu.example.com, node-b, gpu-0-a]]
        config: [[FromClass, [container-0-request-1], gpu.example.com, {mode: fast}]]
        nodeSelector: node-b
        mappings: [[main, example.com/gpu, container-0-request-1]]
- place: p3
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims: {main: {results: [[gpu, gpu.example.com, node-c, gpu-0-c]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-c}}
- place: p4
  requests: {cpu: 500m, example.com/gpu: 1}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-1, gpu.example.com, node-a, gpu-0-d]]
        config: [[FromClass, [container-0-request-1], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-1]]
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0-a]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p6
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
        - {name: any, deviceClassName: gpu, count: 2, tolerations: [{key: example.com/health, operator: Exists}]}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-1-d]], config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p7
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}
    more:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, adminAccess: true}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
---
name: random-24
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}]}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-6, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-7, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- {ResourceSlice: node-a-nic, spec: {driver: nic.example.com, nodeName: node-a, pool: node-a, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-6, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-7, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {Node: node-c, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- {ResourceSlice: node-c-nic, spec: {driver: nic.example.com, nodeName: node-c, pool: node-c, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic}}]}}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-0], [gpu, gpu.example.com, node-a, gpu-1], [gpu, gpu.example.com, node-a, gpu-2], [nic, nic.example.com, node-a, nic-0]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: fast}], [FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p1
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu}]}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-a, gpu-3], [gpu/best, gpu.example.com, node-a, gpu-4]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p2
  claims:
    main: shared
    more:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 2}, {name: any, deviceClassName: gpu}]}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main: {results: [[gpu, gpu.example.com, node-a, gpu-5]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a}
      more:
        results: [[gpu/best, gpu.example.com, node-a, gpu-6], [gpu/best, gpu.example.com, node-a, gpu-7]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}], [FromClaim, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
- place: p3
  claims:
    main:
      requests:
      - {name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}]}
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
  requests: {cpu: '5'}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-b, gpu-0], [nic, nic.example.com, node-b, nic-0]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}], [FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-b
      more: {results: [[gpu, gpu.example.com, node-b, gpu-1]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}
- place: p4
  claims: {main: shared}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-5]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-a, consumers: [p2, p4]}}
- place: p5
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
        - {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}
  requests: {cpu: 500m}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-2]], config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}]], nodeSelector: node-b}}
- place: p6
  claims:
    main: shared
    more:
      requests:
      - {name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}]}
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-3]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}}
---
name: random-25
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- DeviceClass: gpu
  spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/gpu}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- ResourceClaim: shared
  spec:
    requests:
    - name: gpu
      exactly:
        deviceClassName: gpu
        selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']
        tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]
- place: p0
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}
        - {name: any, deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  spec: {nodeSelector: {zone: y}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims: {main: {results: [[gpu/best, gpu.example.com, node-c, gpu-0]], config: [[FromClass, [gpu/best], gpu.example.com, {mode: fast}]], nodeSelector: node-c}}
- place: p1
  requests: {example.com/gpu: 2}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-0, gpu.example.com, node-a, gpu-0], [container-0-request-0, gpu.example.com, node-a, gpu-1]]
        config: [[FromClass, [container-0-request-0], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-0]]
- place: p2
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  requests: {cpu: '5'}
  expect: {outcome: unschedulable}
- place: p3
  claims: {main: shared}
  requests: {cpu: 500m}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}}
- place: p4
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}, {name: nic, exactly: {deviceClassName: nic}}]}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p5
  claims: {main: shared}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b, consumers: [p3, p5]}}
- {place: p6, requests: {example.com/gpu: 2}, expect: {outcome: unschedulable}}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]}}
  spec: {nodeSelector: {zone: x}}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-1]], config: [[FromClass, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}}
---
name: random-26
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}]}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- {ResourceSlice: node-a-nic, spec: {driver: nic.example.com, nodeName: node-a, pool: node-a, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}}
    - {name: gpu-3, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}, {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}]
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]}}
- place: p0
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
- place: p1
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}]}}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a}}}
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1]], nodeSelector: node-a}}}
- place: p3
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}]
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-a], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-2]], nodeSelector: node-a}}}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]}}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-3], [gpu, gpu.example.com, node-a, gpu-4]], config: [[FromClaim, [], gpu.example.com, {mode: fast}]], nodeSelector: node-a}}
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b}}}
- place: p7
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
  requests: {cpu: 500m}
  expect: {outcome: unschedulable}
---
name: random-27
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- DeviceClass: nic
  spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/nic}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-b
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-d
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - name: gpu-0-a
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-left
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-1-c
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1}}]
    - name: gpu-1-left
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-right
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]
    - name: gpu-1-d
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-whole
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - {name: gpu-0-b, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-0, counters: {b: 1}}]}
    - name: gpu-0-c
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-a
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-1-b
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {b: 1}}]
    - name: gpu-1-a
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - {name: gpu-1-c, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-1, counters: {c: 1}}]}
    - name: gpu-1-whole
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]}}
- place: p0
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}, {name: any, deviceClassName: gpu, count: 2}]}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-0-a]], nodeSelector: node-a}}}
- place: p1
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}, {name: any, deviceClassName: gpu}]}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  expect: {outcome: bound, feasible: [node-a, node-b, node-c], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-0-b]], nodeSelector: node-a}}}
- place: p2
  claims: {main: shared}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0-d], [gpu, gpu.example.com, node-a, gpu-1-c]], nodeSelector: node-a}}
- place: p3
  claims: {main: shared}
  expect:
    outcome: bound
    feasible: [node-a]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0-d], [gpu, gpu.example.com, node-a, gpu-1-c]], nodeSelector: node-a, consumers: [p2, p3]}}
- place: p4
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}]}}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1-left]], config: [[FromClaim, [], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p5
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}]}
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}]}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      main: {results: [[gpu, gpu.example.com, node-b, gpu-3]], nodeSelector: node-b}
      more:
        results:
        - [gpu, gpu.example.com, node-b, gpu-0]
        - [gpu, gpu.example.com, node-b, gpu-1]
        - [gpu, gpu.example.com, node-b, gpu-2]
        - [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 2147483648}, shareID: true}]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-b
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: bound, feasible: [node-a, node-c], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1-d]], nodeSelector: node-a}}}
- place: p7
  requests: {cpu: 500m, example.com/gpu: 1}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims: {(extended): {results: [[container-0-request-1, gpu.example.com, node-c, gpu-1-b]], nodeSelector: node-c, mappings: [[main, example.com/gpu, container-0-request-1]]}}
---
name: random-28
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}]}}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- {ResourceSlice: node-a-nic, spec: {driver: nic.example.com, nodeName: node-a, pool: node-a, devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}}]}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 8}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-1, attributes: {resource.kubernetes.io/pcieRoot: pci1}}
    - {name: nic-2, attributes: {resource.kubernetes.io/pcieRoot: pci0}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '5'}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}
        - {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}
  requests: {cpu: 500m}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu/best, gpu.example.com, node-a, gpu-2]], nodeSelector: node-a}}}
- place: p2
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}}]}}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0]], nodeSelector: node-a}}}
- place: p3
  claims: {main: shared}
  expect: {outcome: bound, feasible: [node-a, node-b], node: node-a, claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-1]], nodeSelector: node-a}}}
- place: p4
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}, {name: nic, exactly: {deviceClassName: nic}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: unschedulable}
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].firmware.isGreaterThan(semver(''1.9.0''))']}}]}}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: unschedulable}
- place: p6
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}]}]
  requests: {cpu: 500m}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b}}}
- place: p7
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, allocationMode: All}, {name: any, deviceClassName: gpu}]}]}}
  spec: {nodeSelector: {zone: y}}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/any, gpu.example.com, node-b, gpu-2]], nodeSelector: node-b}}}
---
name: random-29
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- DeviceClass: nic
  spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: safe}}}], extendedResourceName: example.com/nic}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 4}, spec: {unschedulable: true}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-2, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-3, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-4, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-5, attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-6, attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci1}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 80Gi}}
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices: [{name: nic-0, attributes: {resource.kubernetes.io/pcieRoot: pci0}, allowMultipleAllocations: true, capacity: {bandwidth: {value: 10Gi}}}]
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p0
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        exactly: {deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].cores >= 8'], tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
- place: p2
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}}]}
    more:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, count: 2}
        - {name: any, deviceClassName: gpu, count: 2, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']'], tolerations: [{key: example.com/health, operator: Exists}]}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}
  expect: {outcome: unschedulable}
- place: p3
  claims: {main: shared}
  requests: {cpu: 500m}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu, gpu.example.com, node-b, gpu-0]], nodeSelector: node-b}}}
- place: p4
  claims:
    main: {requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu}, {name: any, deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}]}]}
  expect: {outcome: bound, feasible: [node-b], node: node-b, claims: {main: {results: [[gpu/best, gpu.example.com, node-b, gpu-1]], nodeSelector: node-b}}}
- place: p5
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']'], adminAccess: true}}
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]
  requests: {cpu: 500m}
  spec: {nodeSelector: {zone: x}}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0, {adminAccess: true}], [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 10737418240}, shareID: true}]]
        config: [[FromClass, [nic], nic.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All, tolerations: [{key: example.com/health, operator: Exists, effect: NoSchedule}]}}]}}
  requests: {cpu: '2'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p7
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}]}}
  requests: {cpu: '2'}
  expect: {outcome: unschedulable}
---
name: random-1171
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- DeviceClass: gpu
  spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}}], extendedResourceName: example.com/gpu}
- {DeviceClass: nic, spec: {selectors: [device.driver == 'nic.example.com'], extendedResourceName: example.com/nic}}
- {Node: node-a, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - {name: gpu-0-d, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-0, counters: {d: 1}}]}
    - name: gpu-0-c
      attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-a
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-b
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-1-a
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - {name: gpu-1-c, attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-1, counters: {c: 1}}]}
    - name: gpu-1-whole
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: x}, allocatable: {cpu: 4}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-b
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - {name: gpu-0-d, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-0, counters: {d: 1}}]}
    - name: gpu-0-left
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - {name: gpu-0-right, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]}
    - name: gpu-1-left
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - {name: gpu-1-d, attributes: {model: a100, cores: 4, firmware: {version: 1.2.0}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-1, counters: {d: 1}}]}
    - name: gpu-1-whole
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: y}, allocatable: {cpu: 16}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - {name: gpu-0, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-1, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]}}
- place: p0
  claims: {main: shared, more: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  spec: {nodeSelector: {zone: x}, tolerations: [{key: example.com/team, operator: Exists}]}
  expect: {outcome: unschedulable}
- place: p1
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, allocationMode: All, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}
        - {name: any, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''a100''']}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu/best, gpu.example.com, node-a, gpu-0-d], [gpu/best, gpu.example.com, node-a, gpu-0-b], [gpu/best, gpu.example.com, node-a, gpu-1-whole]]
        config: [[FromClass, [gpu/best], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
- place: p2
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 512Mi}}}}
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      main:
        results: [[gpu, gpu.example.com, node-b, gpu-0-d], [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 1073741824}, shareID: true}]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}], [FromClaim, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-b
- place: p3
  claims: {main: shared}
  expect:
    outcome: bound
    feasible: [node-b]
    node: node-b
    claims:
      main: {results: [[gpu, gpu.example.com, node-b, gpu-0-b], [gpu, gpu.example.com, node-b, gpu-1-left]], config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-b}
- place: p4
  claims:
    main:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
    more:
      requests: [{name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, count: 3, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}, {name: any, deviceClassName: gpu}]}]
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]
  expect: {outcome: unschedulable}
- place: p5
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: gpu.example.com/model, requests: [gpu]}]}}
  requests: {cpu: '5'}
  expect:
    outcome: bound
    feasible: [node-a, node-c]
    node: node-a
    claims: {main: {results: [[gpu, gpu.example.com, node-a, gpu-0-c]], config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]], nodeSelector: node-a}}
- place: p6
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}, {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}]}
    more:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].cores >= 8']}
        - {name: any, deviceClassName: gpu, allocationMode: All, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main:
        results: [[gpu, gpu.example.com, node-c, gpu-1], [nic, nic.example.com, node-c, nic-0, {consumedCapacity: {bandwidth: 4294967296}, shareID: true}]]
        config: [[FromClass, [gpu], gpu.example.com, {mode: safe}]]
        nodeSelector: node-c
      more:
        results: [[gpu/any, gpu.example.com, node-c, gpu-0], [nic, nic.example.com, node-c, nic-0, {consumedCapacity: {bandwidth: 4294967296}, shareID: true}]]
        config: [[FromClass, [gpu/any], gpu.example.com, {mode: safe}]]
        nodeSelector: node-c
- place: p7
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, count: 2, selectors: ['device.attributes[''gpu.example.com''].model == ''h100'''], tolerations: [{key: example.com/health, operator: Exists}]}
        - {name: any, deviceClassName: gpu}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-a, node-b]
    node: node-a
    claims:
      main:
        results: [[gpu/any, gpu.example.com, node-a, gpu-0-a], [nic, nic.example.com, node-a, nic-0, {consumedCapacity: {bandwidth: 4294967296}, shareID: true}]]
        config: [[FromClass, [gpu/any], gpu.example.com, {mode: safe}]]
        nodeSelector: node-a
---
name: random-1219
about: Random hardware and pods.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- DeviceClass: nic
  spec: {selectors: [device.driver == 'nic.example.com'], config: [{opaque: {driver: nic.example.com, parameters: {mode: fast}}}], extendedResourceName: example.com/nic}
- {Node: node-a, labels: {zone: x}, allocatable: {cpu: 16}}
- ResourceSlice: node-a-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - {name: gpu-0, attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 80Gi}}
    - {name: gpu-1, attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - {name: gpu-2, attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}, capacity: {memory: 40Gi}}
    - name: gpu-3
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
    - {name: gpu-4, attributes: {model: h100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}, capacity: {memory: 40Gi}}
    - name: gpu-5
      attributes: {model: h100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
- ResourceSlice: node-a-nic
  spec:
    driver: nic.example.com
    nodeName: node-a
    pool: node-a
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci0}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi, 8Gi]}}}
- {Node: node-b, labels: {zone: y}, allocatable: {cpu: 16}, spec: {taints: [{key: example.com/team, value: x, effect: PreferNoSchedule}]}}
- ResourceSlice: node-b-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-b
    pool: node-b
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-whole
      attributes: {model: a100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - {name: gpu-0-b, attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}}, capacity: {memory: 40Gi}, consumesCounters: [{counterSet: card-0, counters: {b: 1}}]}
    - name: gpu-0-c
      attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1}}]
    - name: gpu-0-d
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {d: 1}}]
    - {name: gpu-1-right, attributes: {model: h100, cores: 8, firmware: {version: 1.10.0}}, capacity: {memory: 80Gi}, consumesCounters: [{counterSet: card-1, counters: {c: 1, d: 1}}]}
    - name: gpu-1-whole
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-left
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-d
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
- ResourceSlice: node-b-nic
  spec:
    driver: nic.example.com
    nodeName: node-b
    pool: node-b
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {Node: node-c, labels: {zone: x}, allocatable: {cpu: 8}}
- ResourceSlice: node-c-gpu
  spec:
    driver: gpu.example.com
    nodeName: node-c
    pool: node-c
    sharedCounters: [{name: card-0, counters: {a: 1, b: 1, c: 1, d: 1}}, {name: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    devices:
    - name: gpu-0-b
      attributes: {model: a100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-0, counters: {b: 1}}]
    - name: gpu-0-left
      attributes: {model: h100, cores: 4, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {a: 1, b: 1}}]
    - name: gpu-0-a
      attributes: {model: a100, cores: 8, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      taints: [{key: example.com/health, value: poor, effect: NoExecute}]
      consumesCounters: [{counterSet: card-0, counters: {a: 1}}]
    - name: gpu-0-right
      attributes: {model: a100, cores: 8, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-0, counters: {c: 1, d: 1}}]
    - name: gpu-1-left
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 40Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1}}]
    - name: gpu-1-whole
      attributes: {model: a100, cores: 8, firmware: {version: 2.0.0-rc.1}, resource.kubernetes.io/pcieRoot: pci1}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1, b: 1, c: 1, d: 1}}]
    - name: gpu-1-a
      attributes: {model: h100, cores: 4, firmware: {version: 1.10.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 80Gi}
      consumesCounters: [{counterSet: card-1, counters: {a: 1}}]
    - name: gpu-1-d
      attributes: {model: h100, cores: 4, firmware: {version: 1.2.0}, resource.kubernetes.io/pcieRoot: pci0}
      capacity: {memory: 40Gi}
      taints: [{key: example.com/health, value: poor, effect: NoSchedule}]
      consumesCounters: [{counterSet: card-1, counters: {d: 1}}]
- ResourceSlice: node-c-nic
  spec:
    driver: nic.example.com
    nodeName: node-c
    pool: node-c
    devices:
    - name: nic-0
      attributes: {resource.kubernetes.io/pcieRoot: pci1}
      allowMultipleAllocations: true
      capacity: {bandwidth: {value: 10Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, step: 1Gi, max: 6Gi}}}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}
- place: p0
  claims:
    main:
      requests:
      - {name: gpu, firstAvailable: [{name: best, deviceClassName: gpu, allocationMode: All}, {name: any, deviceClassName: gpu}]}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 1500Mi}}}}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu/any, gpu.example.com, node-a, gpu-0], [nic, nic.example.com, node-a, nic-0, {consumedCapacity: {bandwidth: 4294967296}, shareID: true}]]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p1
  requests: {example.com/gpu: 2}
  expect:
    outcome: bound
    feasible: [node-a, node-b, node-c]
    node: node-a
    claims:
      (extended):
        results: [[container-0-request-0, gpu.example.com, node-a, gpu-1], [container-0-request-0, gpu.example.com, node-a, gpu-2]]
        nodeSelector: node-a
        mappings: [[main, example.com/gpu, container-0-request-0]]
- place: p2
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable:
        - {name: best, deviceClassName: gpu, count: 3, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
        - {name: any, deviceClassName: gpu, allocationMode: All, selectors: ['device.capacity[''gpu.example.com''].memory.compareTo(quantity(''64Gi'')) >= 0']}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  requests: {cpu: '5'}
  expect: {outcome: unschedulable}
- place: p3
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}, requests: [gpu]}]}
    more:
      requests:
      - name: gpu
        firstAvailable: [{name: best, deviceClassName: gpu, count: 3}, {name: any, deviceClassName: gpu, selectors: ['''pcieRoot'' in device.attributes[''resource.kubernetes.io'']']}]
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}
  requests: {cpu: '5'}
  spec: {tolerations: [{key: example.com/team, operator: Exists}]}
  expect:
    outcome: bound
    feasible: [node-b, node-c]
    node: node-b
    claims:
      main: {results: [[gpu, gpu.example.com, node-b, gpu-0-whole]], config: [[FromClaim, [gpu], gpu.example.com, {mode: fast}]], nodeSelector: node-b}
      more:
        results: [[gpu/any, gpu.example.com, node-b, gpu-1-whole], [nic, nic.example.com, node-b, nic-0, {consumedCapacity: {bandwidth: 3221225472}, shareID: true}]]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}]]
        nodeSelector: node-b
- place: p4
  claims:
    main:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, tolerations: [{key: example.com/health, operator: Exists}]}}
      - {name: nic, exactly: {deviceClassName: nic, capacity: {requests: {bandwidth: 3Gi}}}}
      constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
  expect:
    outcome: bound
    feasible: [node-a, node-c]
    node: node-a
    claims:
      main:
        results: [[gpu, gpu.example.com, node-a, gpu-4], [nic, nic.example.com, node-a, nic-0, {consumedCapacity: {bandwidth: 4294967296}, shareID: true}]]
        config: [[FromClass, [nic], nic.example.com, {mode: fast}], [FromClaim, [], gpu.example.com, {mode: fast}]]
        nodeSelector: node-a
- place: p5
  claims:
    main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, tolerations: [{key: example.com/health, operator: Exists}]}}]}
    more: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].model == ''h100''']}}]}
  requests: {cpu: '2'}
  expect:
    outcome: bound
    feasible: [node-c]
    node: node-c
    claims:
      main: {results: [[gpu, gpu.example.com, node-c, gpu-0-b], [gpu, gpu.example.com, node-c, gpu-0-a], [gpu, gpu.example.com, node-c, gpu-0-right]], nodeSelector: node-c}
      more: {results: [[gpu, gpu.example.com, node-c, gpu-1-left]], nodeSelector: node-c}
- place: p6
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}], config: [{opaque: {driver: gpu.example.com, parameters: {mode: safe}}, requests: [gpu]}]}}
  requests: {cpu: '5'}
  spec: {nodeSelector: {zone: x}}
  expect: {outcome: unschedulable}
- {place: p7, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, requests: {cpu: '5'}, expect: {outcome: unschedulable}}
