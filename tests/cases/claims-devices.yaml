name: selectors-compile
about: A selector of a claim, template or class must compile and be cheap enough.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x95}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            selectors:
            - cel: {expression: 'true'}
            - cel: {expression: device.driver ==}
            - cel: {expression: '1'}
            - cel: {expression: uint(-1) == 1u}
            - cel: {expression: quantity('1') != quantity('2')}
            - cel: {expression: ''}
  expect:
    code: 422
    fields: ['spec.devices.requests[0].exactly.selectors[1].cel.expression', 'spec.devices.requests[0].exactly.selectors[2].cel.expression', 'spec.devices.requests[0].exactly.selectors[3].cel.expression',
      'spec.devices.requests[0].exactly.selectors[4].cel.expression', 'spec.devices.requests[0].exactly.selectors[5].cel.expression']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: x96}
    spec:
      spec:
        devices:
          requests:
          - name: r
            exactly:
              deviceClassName: c
              selectors:
              - cel: {expression: nope}
  expect:
    code: 422
    fields: ['spec.spec.devices.requests[0].exactly.selectors[0].cel.expression']
- create:
    apiVersion: resource.k8s.io/v1
    kind: DeviceClass
    metadata: {name: x97}
    spec:
      selectors:
      - cel: {expression: nope}
  expect:
    code: 422
    fields: ['spec.selectors[0].cel.expression']
- create:
    apiVersion: resource.k8s.io/v1
    kind: DeviceClass
    metadata: {name: c1}
    spec:
      selectors:
      - cel: {expression: 'true'}
  expect: {ok: true}
- update: DeviceClass/c1
  patch:
    spec:
      selectors:
      - cel: {expression: nope}
  expect:
    code: 422
    fields: ['spec.selectors[0].cel.expression']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x98}
    spec:
      devices:
        requests:
        - name: r
          firstAvailable:
          - name: s
            deviceClassName: c
            selectors:
            - cel: {expression: nope}
  expect:
    code: 422
    fields: ['spec.devices.requests[0].firstAvailable[0].selectors[0].cel.expression']
---
name: selectors-gate-off
about: Once a gate is off, a new selector cannot use its field, nor can a changed list of selectors.
source: recorded
kubernetes: 1.34.3
gates: {DRAConsumableCapacity: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: DeviceClass
    metadata: {name: c2}
    spec:
      selectors:
      - cel: {expression: device.allowMultipleAllocations}
  expect: {ok: true}
- gates: {}
- update: DeviceClass/c2
  patch:
    spec:
      selectors:
      - cel: {expression: device.allowMultipleAllocations}
      - cel: {expression: 'true'}
  expect:
    code: 422
    fields: ['spec.selectors[0].cel.expression']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x99}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            selectors:
            - cel: {expression: device.allowMultipleAllocations}
  expect:
    code: 422
    fields: ['spec.devices.requests[0].exactly.selectors[0].cel.expression']
---
name: claim-tolerations
about: A toleration's operator defaults to Equal, and its key, value and effect are checked.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x100}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            tolerations:
            - {key: k}
            - {operator: Exists, tolerationSeconds: -1}
            - {}
  observe: ['spec.devices.requests[0].exactly.tolerations']
  expect:
    ok: true
    spec.devices.requests[0].exactly.tolerations:
    - {key: k, operator: Equal}
    - {operator: Exists, tolerationSeconds: -1}
    - {operator: Equal}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x101}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            tolerations:
            - {key: a b}
            - {operator: Exists, value: v}
            - {value: a b}
            - {operator: In}
            - {effect: None}
  expect:
    code: 422
    fields: ['spec.devices.requests[0].exactly.tolerations[0].key', 'spec.devices.requests[0].exactly.tolerations[1].value', 'spec.devices.requests[0].exactly.tolerations[2].value',
      'spec.devices.requests[0].exactly.tolerations[3].operator', 'spec.devices.requests[0].exactly.tolerations[4].effect']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x102}
    spec:
      devices:
        requests:
        - name: r
          firstAvailable:
          - name: s
            deviceClassName: c
            tolerations:
            - {key: a b}
            - {operator: Exists, value: v}
            - {value: a b}
            - {operator: In}
            - {effect: None}
  expect:
    code: 422
    fields: ['spec.devices.requests[0].firstAvailable[0].tolerations[0].key', 'spec.devices.requests[0].firstAvailable[0].tolerations[1].value',
      'spec.devices.requests[0].firstAvailable[0].tolerations[2].value', 'spec.devices.requests[0].firstAvailable[0].tolerations[3].operator',
      'spec.devices.requests[0].firstAvailable[0].tolerations[4].effect']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: x103}
    spec:
      spec:
        devices:
          requests:
          - name: r
            exactly:
              deviceClassName: c
              tolerations:
              - {key: a b}
              - {operator: Exists, value: v}
              - {value: a b}
              - {operator: In}
              - {effect: None}
  expect:
    code: 422
    fields: ['spec.spec.devices.requests[0].exactly.tolerations[0].key', 'spec.spec.devices.requests[0].exactly.tolerations[1].value', 'spec.spec.devices.requests[0].exactly.tolerations[2].value',
      'spec.spec.devices.requests[0].exactly.tolerations[3].operator', 'spec.spec.devices.requests[0].exactly.tolerations[4].effect']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x104}
    spec:
      devices:
        requests:
        - name: r
          firstAvailable:
          - name: s
            deviceClassName: c
            tolerations:
            - {key: k}
  observe: ['spec.devices.requests[0].firstAvailable[0].tolerations']
  expect:
    ok: true
    spec.devices.requests[0].firstAvailable[0].tolerations:
    - {key: k, operator: Equal}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x105}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            tolerations:
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
            - {}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x106}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c, tolerations: x}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x107}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            tolerations:
            - {tolerationSeconds: '1'}
  expect: {code: 400}
---
name: claim-capacity
about: Capacity requests must be quantities, and nothing else about them is checked.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x108}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            capacity:
              requests: {a-b: '-1', m: 1.5Gi, n: 2}
  observe: ['spec.devices.requests[0].exactly.capacity']
  expect:
    ok: true
    spec.devices.requests[0].exactly.capacity:
      requests: {a-b: '-1', m: 1536Mi, n: '2'}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x109}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            capacity:
              requests: {m: 1GB}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x110}
    spec:
      devices:
        requests:
        - name: r
          exactly:
            deviceClassName: c
            capacity:
              requests: []
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x111}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
        constraints:
        - {}
        - {matchAttribute: a/b, distinctAttribute: a/c}
        - {distinctAttribute: c}
  expect:
    code: 422
    fields: ['spec.devices.constraints[0]', 'spec.devices.constraints[2].distinctAttribute']
---
name: allocation-results
about: A new allocation's share IDs, binding conditions, config and node selector are checked.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x112}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x112
  patch:
    status:
      allocation:
        devices:
          results:
          - request: r
            driver: d
            pool: p
            device: a
            shareID: 123e4567-e89b-12d3-a456-426614174000
            consumedCapacity: {a-b: '-1', m: 1.5Gi}
            tolerations:
            - {key: k}
  subresource: status
  observe: [status.allocation.devices.results]
  expect:
    ok: true
    status.allocation.devices.results:
    - request: r
      driver: d
      pool: p
      device: a
      tolerations:
      - {key: k, operator: Equal}
      shareID: 123e4567-e89b-12d3-a456-426614174000
      consumedCapacity: {a-b: '-1', m: 1536Mi}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x113}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x113
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a, shareID: x}
  subresource: status
  expect:
    code: 422
    fields: ['status.allocation.devices.results[0].shareID']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x114}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x114
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a, shareID: 123E4567-E89B-12D3-A456-426614174000}
  subresource: status
  expect:
    code: 422
    fields: ['status.allocation.devices.results[0].shareID']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x115}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x115
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a, shareID: ''}
  subresource: status
  expect:
    code: 422
    fields: ['status.allocation.devices.results[0].shareID']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x116}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x116
  patch:
    status:
      allocation:
        devices:
          results:
          - request: r
            driver: d
            pool: p
            device: a
            consumedCapacity: {m: x}
  subresource: status
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x117}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x117
  patch:
    status:
      allocation:
        devices:
          results:
          - request: r
            driver: d
            pool: p
            device: a
            tolerations:
            - {key: a b, operator: In}
  subresource: status
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x118}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x118
  patch:
    status:
      allocation:
        devices:
          results:
          - request: r
            driver: d
            pool: p
            device: a
            bindingConditions: [a, a]
  subresource: status
  expect:
    code: 422
    fields: ['status.allocation.devices.results[0].bindingConditions[1]', 'status.allocation.devices.results[0].bindingFailureConditions']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x119}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x119
  patch:
    status:
      allocation:
        devices:
          results:
          - request: r
            driver: d
            pool: p
            device: a
            bindingConditions: [a]
            bindingFailureConditions: [b]
  subresource: status
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x120}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x120
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
          config:
          - {}
          - source: X
            requests: [q, r, r]
            opaque: {driver: d_, parameters: 1}
          - source: FromClass
            opaque:
              driver: d
              parameters: {}
  subresource: status
  expect:
    code: 422
    fields: ['status.allocation.devices.config[0].opaque', 'status.allocation.devices.config[0].source', 'status.allocation.devices.config[1].opaque.driver',
      'status.allocation.devices.config[1].opaque.parameters', 'status.allocation.devices.config[1].requests[0]', 'status.allocation.devices.config[1].requests[2]',
      'status.allocation.devices.config[1].source']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x121}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x121
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
        nodeSelector: {}
  subresource: status
  expect:
    code: 422
    fields: [status.allocation.nodeSelector.nodeSelectorTerms]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x122}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x122
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
        nodeSelector:
          nodeSelectorTerms:
          - matchExpressions:
            - key: a
              operator: In
              values: [b]
          - matchExpressions:
            - key: a
              operator: In
              values: [b]
  subresource: status
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x123}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x123
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
        nodeSelector:
          nodeSelectorTerms:
          - matchExpressions:
            - {key: a, operator: In}
            - key: a
              operator: Exists
              values: [x]
            - key: a
              operator: Gt
              values: ['1', '2']
            - {key: a, operator: Nope}
            - key: a b
              operator: In
              values: [c d]
            - key: a
              operator: Lt
              values: [x]
            matchFields:
            - key: metadata.name
              operator: In
              values: [N_]
            - key: x
              operator: NotIn
              values: [n]
            - {key: metadata.name, operator: Exists}
            - key: metadata.name
              operator: In
              values: [a, b]
  subresource: status
  expect:
    code: 422
    fields: ['status.allocation.nodeSelector.nodeSelectorTerms[0].matchExpressions[0].values', 'status.allocation.nodeSelector.nodeSelectorTerms[0].matchExpressions[1].values',
      'status.allocation.nodeSelector.nodeSelectorTerms[0].matchExpressions[2].values', 'status.allocation.nodeSelector.nodeSelectorTerms[0].matchExpressions[3].operator',
      'status.allocation.nodeSelector.nodeSelectorTerms[0].matchExpressions[4].key', 'status.allocation.nodeSelector.nodeSelectorTerms[0].matchExpressions[4].values[0]',
      'status.allocation.nodeSelector.nodeSelectorTerms[0].matchFields[0].values[0]', 'status.allocation.nodeSelector.nodeSelectorTerms[0].matchFields[1].key',
      'status.allocation.nodeSelector.nodeSelectorTerms[0].matchFields[2].operator', 'status.allocation.nodeSelector.nodeSelectorTerms[0].matchFields[3].values']
---
name: device-statuses
about: What a driver reports on a device is checked.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x124}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x124
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
      devices:
      - driver: d
        pool: p
        device: a
        conditions:
        - {type: Ready, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        data: {a: 1}
        networkData:
          interfaceName: eth0
          ips: [10.0.0.1/8, '2001:db8::1/64']
  subresource: status
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x125}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x125
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
      devices:
      - {driver: d, pool: p, device: a, shareID: x}
  subresource: status
  expect:
    code: 422
    fields: ['status.devices[0]', 'status.devices[0].shareID']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x126}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x126
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
      devices:
      - driver: d
        pool: p
        device: a
        conditions:
        - {}
        - {type: Ready, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: Ready, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: a b, status: x, reason: a b, lastTransitionTime: '2025-01-01T00:00:00Z', observedGeneration: -1}
        data: 1
        networkData:
          hardwareAddress: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
          interfaceName: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
          ips: [10.0.0.1, 010.0.0.1/8, '2001:DB8::1/64', 10.0.0.1/8, 10.0.0.1/8]
  subresource: status
  expect:
    code: 422
    fields: ['status.devices[0].conditions[0].lastTransitionTime', 'status.devices[0].conditions[0].reason', 'status.devices[0].conditions[0].status',
      'status.devices[0].conditions[0].type', 'status.devices[0].conditions[2].type', 'status.devices[0].conditions[3].observedGeneration', 'status.devices[0].conditions[3].reason',
      'status.devices[0].conditions[3].status', 'status.devices[0].conditions[3].type', 'status.devices[0].data', 'status.devices[0].networkData.hardwareAddress',
      'status.devices[0].networkData.interfaceName', 'status.devices[0].networkData.ips[0]', 'status.devices[0].networkData.ips[1]', 'status.devices[0].networkData.ips[2]',
      'status.devices[0].networkData.ips[4]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: x127}
    spec:
      devices:
        requests:
        - name: r
          exactly: {deviceClassName: c}
  expect: {ok: true}
- update: ResourceClaim/x127
  patch:
    status:
      allocation:
        devices:
          results:
          - {request: r, driver: d, pool: p, device: a}
      devices:
      - driver: d
        pool: p
        device: a
        conditions:
        - {type: c0, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c1, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c2, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c3, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c4, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c5, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c6, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c7, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        - {type: c8, status: 'True', reason: Ok, lastTransitionTime: '2025-01-01T00:00:00Z'}
        networkData:
          ips: [10.0.0.0/8, 10.0.0.1/8, 10.0.0.2/8, 10.0.0.3/8, 10.0.0.4/8, 10.0.0.5/8, 10.0.0.6/8, 10.0.0.7/8, 10.0.0.8/8, 10.0.0.9/8, 10.0.0.10/8,
            10.0.0.11/8, 10.0.0.12/8, 10.0.0.13/8, 10.0.0.14/8, 10.0.0.15/8, 10.0.0.16/8]
  subresource: status
  expect:
    code: 422
    fields: ['status.devices[0].conditions', 'status.devices[0].networkData.ips']
---
name: selectors-1.32
about: A selector must compile in 1.32 too.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: DeviceClass
    metadata: {name: x128}
    spec:
      selectors:
      - cel: {expression: 'true'}
      - cel: {expression: nope}
      - cel: {expression: ''}
  expect:
    code: 422
    fields: ['spec.selectors[1].cel.expression', 'spec.selectors[2].cel.expression']
