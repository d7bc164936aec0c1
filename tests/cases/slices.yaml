name: slice-basics
about: A slice needs a driver, a pool, one way to name its nodes, and well-formed devices.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x1}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
  observe: [metadata.generation, spec.pool.generation]
  expect: {ok: true, metadata.generation: 1, spec.pool.generation: 0}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x2}
    spec: {}
  expect:
    code: 422
    fields: [spec, spec.driver, spec.pool.name, spec.pool.resourceSliceCount]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: Bad_name}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
  expect:
    code: 422
    fields: [metadata.name]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x3}
    spec:
      driver: D.Example
      nodeName: n
      pool: {name: a/b.c, resourceSliceCount: 1}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x4}
    spec:
      driver: d_
      nodeName: N_
      pool: {name: a//b, generation: -1, resourceSliceCount: 0}
  expect:
    code: 422
    fields: [spec.driver, spec.nodeName, spec.pool.generation, spec.pool.name, spec.pool.resourceSliceCount]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x5}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x6}
    spec:
      driver: d
      nodeName: ''
      pool: {name: p, resourceSliceCount: 1}
  expect:
    code: 422
    fields: [spec, spec.nodeName]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x7}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      allNodes: true
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x8}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      allNodes: false
  expect:
    code: 422
    fields: [spec.allNodes]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x9}
    spec:
      driver: d
      nodeName: ''
      pool: {name: p, resourceSliceCount: 1}
      allNodes: true
  expect:
    code: 422
    fields: [spec.nodeName]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x10}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
      nodeSelector:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: In
            values: [b]
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x11}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
      nodeSelector: {}
  expect:
    code: 422
    fields: [spec.nodeSelector.nodeSelectorTerms]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x12}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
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
  expect:
    code: 422
    fields: [spec.nodeSelector.nodeSelectorTerms]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x13}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
      nodeSelector:
        nodeSelectorTerms:
        - {}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x14}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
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
  expect:
    code: 422
    fields: ['spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[0].values', 'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[1].values',
      'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[2].values', 'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[3].operator',
      'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[4].key', 'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[4].values[0]',
      'spec.nodeSelector.nodeSelectorTerms[0].matchFields[0].values[0]', 'spec.nodeSelector.nodeSelectorTerms[0].matchFields[1].key', 'spec.nodeSelector.nodeSelectorTerms[0].matchFields[2].operator',
      'spec.nodeSelector.nodeSelectorTerms[0].matchFields[3].values']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x15}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: d0}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x16}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: a}
      - {name: a}
      - {name: B}
      - {name: ''}
  expect:
    code: 422
    fields: ['spec.devices[1].name', 'spec.devices[2].name', 'spec.devices[3].name']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x17}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          a: {}
          b: {int: 1, bool: false}
          c: {string: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
          d: {version: '1.0'}
          e: {version: 1.0.0-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
          f: {string: ''}
          g: {version: 99999999999999999999999.0.0}
  expect:
    code: 422
    fields: ['spec.devices[0].attributes[a]', 'spec.devices[0].attributes[b]', 'spec.devices[0].attributes[c].string', 'spec.devices[0].attributes[d].version',
      'spec.devices[0].attributes[e].version']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x18}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          a-b: {int: 0}
  expect:
    code: 422
    fields: ['spec.devices[0].attributes[a-b]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x19}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa: {int: 0}
  expect:
    code: 422
    fields: ['spec.devices[0].attributes[aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x20}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          /a: {int: 0}
  expect:
    code: 422
    fields: ['spec.devices[0].attributes[/a]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x21}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          D.e/_A: {int: 0}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x22}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          a/b/c-: {int: 0}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x23}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        capacity:
          a-b: {value: '1'}
  expect:
    code: 422
    fields: ['spec.devices[0].capacity[a-b]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x24}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        capacity:
          a: {value: 1.5Gi}
          b: {value: 4}
          c: {}
          d: {value: '-1'}
  observe: [spec.devices]
  expect:
    ok: true
    spec.devices:
    - name: d0
      capacity:
        a: {value: 1536Mi}
        b: {value: '4'}
        c: {value: '0'}
        d: {value: '-1'}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x25}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        capacity:
          a: {value: 1GB}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x26}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        capacity: {a: '1'}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x27}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          a: {int: '1'}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x28}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices: {a: 1}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x29}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: d0}
      - {name: d1}
      - {name: d2}
      - {name: d3}
      - {name: d4}
      - {name: d5}
      - {name: d6}
      - {name: d7}
      - {name: d8}
      - {name: d9}
      - {name: d10}
      - {name: d11}
      - {name: d12}
      - {name: d13}
      - {name: d14}
      - {name: d15}
      - {name: d16}
      - {name: d17}
      - {name: d18}
      - {name: d19}
      - {name: d20}
      - {name: d21}
      - {name: d22}
      - {name: d23}
      - {name: d24}
      - {name: d25}
      - {name: d26}
      - {name: d27}
      - {name: d28}
      - {name: d29}
      - {name: d30}
      - {name: d31}
      - {name: d32}
      - {name: d33}
      - {name: d34}
      - {name: d35}
      - {name: d36}
      - {name: d37}
      - {name: d38}
      - {name: d39}
      - {name: d40}
      - {name: d41}
      - {name: d42}
      - {name: d43}
      - {name: d44}
      - {name: d45}
      - {name: d46}
      - {name: d47}
      - {name: d48}
      - {name: d49}
      - {name: d50}
      - {name: d51}
      - {name: d52}
      - {name: d53}
      - {name: d54}
      - {name: d55}
      - {name: d56}
      - {name: d57}
      - {name: d58}
      - {name: d59}
      - {name: d60}
      - {name: d61}
      - {name: d62}
      - {name: d63}
      - {name: d64}
      - {name: d65}
      - {name: d66}
      - {name: d67}
      - {name: d68}
      - {name: d69}
      - {name: d70}
      - {name: d71}
      - {name: d72}
      - {name: d73}
      - {name: d74}
      - {name: d75}
      - {name: d76}
      - {name: d77}
      - {name: d78}
      - {name: d79}
      - {name: d80}
      - {name: d81}
      - {name: d82}
      - {name: d83}
      - {name: d84}
      - {name: d85}
      - {name: d86}
      - {name: d87}
      - {name: d88}
      - {name: d89}
      - {name: d90}
      - {name: d91}
      - {name: d92}
      - {name: d93}
      - {name: d94}
      - {name: d95}
      - {name: d96}
      - {name: d97}
      - {name: d98}
      - {name: d99}
      - {name: d100}
      - {name: d101}
      - {name: d102}
      - {name: d103}
      - {name: d104}
      - {name: d105}
      - {name: d106}
      - {name: d107}
      - {name: d108}
      - {name: d109}
      - {name: d110}
      - {name: d111}
      - {name: d112}
      - {name: d113}
      - {name: d114}
      - {name: d115}
      - {name: d116}
      - {name: d117}
      - {name: d118}
      - {name: d119}
      - {name: d120}
      - {name: d121}
      - {name: d122}
      - {name: d123}
      - {name: d124}
      - {name: d125}
      - {name: d126}
      - {name: d127}
      - {name: d128}
  expect:
    code: 422
    fields: [spec.devices]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x30}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        attributes:
          a0: {int: 0}
          a1: {int: 0}
          a2: {int: 0}
          a3: {int: 0}
          a4: {int: 0}
          a5: {int: 0}
          a6: {int: 0}
          a7: {int: 0}
          a8: {int: 0}
          a9: {int: 0}
          a10: {int: 0}
          a11: {int: 0}
          a12: {int: 0}
          a13: {int: 0}
          a14: {int: 0}
          a15: {int: 0}
          a16: {int: 0}
          a17: {int: 0}
          a18: {int: 0}
          a19: {int: 0}
          a20: {int: 0}
          a21: {int: 0}
          a22: {int: 0}
          a23: {int: 0}
          a24: {int: 0}
          a25: {int: 0}
          a26: {int: 0}
          a27: {int: 0}
          a28: {int: 0}
          a29: {int: 0}
          a30: {int: 0}
          a31: {int: 0}
        capacity:
          c: {value: '1'}
  expect:
    code: 422
    fields: ['spec.devices[0]']
---
name: slice-v1beta1
about: In v1beta1 an empty nodeName is unset, and a device's fields lie under basic.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x31}
    spec:
      driver: d
      nodeName: ''
      pool: {name: p, resourceSliceCount: 1}
      allNodes: true
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x32}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      allNodes: false
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x33}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: d0}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x34}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            a: {}
          taints:
          - {}
  expect:
    code: 422
    fields: ['spec.devices[0].attributes[a]', 'spec.devices[0].taints[0].effect', 'spec.devices[0].taints[0].key']
---
name: slice-1.32
about: In 1.32 a device needs basic, and the paths of its faults say so.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x35}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
  observe: [metadata.generation, spec.pool.generation]
  expect: {ok: true, metadata.generation: 1, spec.pool.generation: 0}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x36}
    spec: {}
  expect:
    code: 422
    fields: [spec, spec.driver, spec.pool.name, spec.pool.resourceSliceCount]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: Bad_name}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
  expect:
    code: 422
    fields: [metadata.name]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x37}
    spec:
      driver: D.Example
      nodeName: n
      pool: {name: a/b.c, resourceSliceCount: 1}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x38}
    spec:
      driver: d_
      nodeName: N_
      pool: {name: a//b, generation: -1, resourceSliceCount: 0}
  expect:
    code: 422
    fields: [spec.driver, spec.nodeName, spec.pool.generation, spec.pool.name, spec.pool.resourceSliceCount]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x39}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x40}
    spec:
      driver: d
      nodeName: ''
      pool: {name: p, resourceSliceCount: 1}
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x41}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      allNodes: true
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x42}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      allNodes: false
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x43}
    spec:
      driver: d
      nodeName: ''
      pool: {name: p, resourceSliceCount: 1}
      allNodes: true
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x44}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
      nodeSelector:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: In
            values: [b]
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x45}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
      nodeSelector: {}
  expect:
    code: 422
    fields: [spec.nodeSelector.nodeSelectorTerms]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x46}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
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
  expect:
    code: 422
    fields: [spec.nodeSelector.nodeSelectorTerms]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x47}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
      nodeSelector:
        nodeSelectorTerms:
        - {}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x48}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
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
  expect:
    code: 422
    fields: ['spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[0].values', 'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[1].values',
      'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[2].values', 'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[3].operator',
      'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[4].key', 'spec.nodeSelector.nodeSelectorTerms[0].matchExpressions[4].values[0]',
      'spec.nodeSelector.nodeSelectorTerms[0].matchFields[0].values[0]', 'spec.nodeSelector.nodeSelectorTerms[0].matchFields[1].key', 'spec.nodeSelector.nodeSelectorTerms[0].matchFields[2].operator',
      'spec.nodeSelector.nodeSelectorTerms[0].matchFields[3].values']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x49}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: d0}
  expect:
    code: 422
    fields: ['spec.devices[0].basic']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x50}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: a
        basic: {}
      - name: a
        basic: {}
      - name: B
        basic: {}
      - name: ''
        basic: {}
  expect:
    code: 422
    fields: ['spec.devices[1].name', 'spec.devices[2].name', 'spec.devices[3].name']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x51}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            a: {}
            b: {int: 1, bool: false}
            c: {string: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
            d: {version: '1.0'}
            e: {version: 1.0.0-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
            f: {string: ''}
            g: {version: 99999999999999999999999.0.0}
  expect:
    code: 422
    fields: ['spec.devices[0].basic.attributes[a]', 'spec.devices[0].basic.attributes[b]', 'spec.devices[0].basic.attributes[c].string', 'spec.devices[0].basic.attributes[d].version',
      'spec.devices[0].basic.attributes[e].version']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x52}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            a-b: {int: 0}
  expect:
    code: 422
    fields: ['spec.devices[0].basic.attributes[a-b]']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x53}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa: {int: 0}
  expect:
    code: 422
    fields: ['spec.devices[0].basic.attributes[aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x54}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            /a: {int: 0}
  expect:
    code: 422
    fields: ['spec.devices[0].basic.attributes[/a]']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x55}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            D.e/_A: {int: 0}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x56}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            a/b/c-: {int: 0}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x57}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          capacity:
            a-b: {value: '1'}
  expect:
    code: 422
    fields: ['spec.devices[0].basic.capacity[a-b]']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x58}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          capacity:
            a: {value: 1.5Gi}
            b: {value: 4}
            c: {}
            d: {value: '-1'}
  observe: [spec.devices]
  expect:
    ok: true
    spec.devices:
    - name: d0
      basic:
        capacity:
          a: {value: 1536Mi}
          b: {value: '4'}
          c: {value: '0'}
          d: {value: '-1'}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x59}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          capacity:
            a: {value: 1GB}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x60}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          capacity: {a: '1'}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x61}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            a: {int: '1'}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x62}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices: {a: 1}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: x64}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          attributes:
            a0: {int: 0}
            a1: {int: 0}
            a2: {int: 0}
            a3: {int: 0}
            a4: {int: 0}
            a5: {int: 0}
            a6: {int: 0}
            a7: {int: 0}
            a8: {int: 0}
            a9: {int: 0}
            a10: {int: 0}
            a11: {int: 0}
            a12: {int: 0}
            a13: {int: 0}
            a14: {int: 0}
            a15: {int: 0}
            a16: {int: 0}
            a17: {int: 0}
            a18: {int: 0}
            a19: {int: 0}
            a20: {int: 0}
            a21: {int: 0}
            a22: {int: 0}
            a23: {int: 0}
            a24: {int: 0}
            a25: {int: 0}
            a26: {int: 0}
            a27: {int: 0}
            a28: {int: 0}
            a29: {int: 0}
            a30: {int: 0}
            a31: {int: 0}
          capacity:
            c: {value: '1'}
  expect:
    code: 422
    fields: ['spec.devices[0].basic']
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: u2}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic: {}
  expect: {ok: true}
- update: ResourceSlice/u2
  patch:
    metadata:
      labels: {a: b}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 1}
- update: ResourceSlice/u2
  patch:
    spec:
      pool: {generation: 2}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: ResourceSlice/u2
  patch:
    spec:
      driver: e
      nodeName: m
      pool: {name: q}
  expect:
    code: 422
    fields: [spec.driver, spec.nodeName, spec.pool.name]
- update: ResourceSlice/u2
  patch:
    spec:
      devices:
        0: {name: _}
  expect:
    code: 422
    fields: ['spec.devices[0].name']
- update: ResourceSlice/u2
  patch:
    status: {}
  subresource: status
  expect: {code: 404}
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: ResourceSlice
    metadata: {name: x65}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          capacity: {a: 1.5Gi}
  observe: [spec.devices]
  expect:
    ok: true
    spec.devices:
    - name: d0
      basic:
        capacity: {a: 1536Mi}
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: ResourceSlice
    metadata: {name: x66}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        basic:
          capacity:
            a: {value: '1'}
  expect: {code: 400}
---
name: slice-updates
about: The driver, pool name and node name are immutable, and a changed spec raises the generation.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: u1}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: d0}
  expect: {ok: true}
- update: ResourceSlice/u1
  patch:
    metadata:
      labels: {a: b}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 1}
- update: ResourceSlice/u1
  patch:
    spec:
      pool: {generation: 2}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: ResourceSlice/u1
  patch:
    spec:
      driver: e
      nodeName: m
      pool: {name: q}
  expect:
    code: 422
    fields: [spec.driver, spec.nodeName, spec.pool.name]
- update: ResourceSlice/u1
  patch:
    spec:
      devices:
        0: {name: _}
  expect:
    code: 422
    fields: ['spec.devices[0].name']
- update: ResourceSlice/u1
  patch:
    status: {}
  subresource: status
  expect: {code: 404}
---
name: slice-taints
about: A device has at most four taints, each with a key and an effect.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x67}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        taints:
        - {key: k, effect: NoSchedule}
        - {key: k, effect: NoSchedule}
        - {key: k, effect: NoSchedule}
        - {key: k, effect: NoSchedule}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x68}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        taints:
        - {key: k, effect: NoSchedule}
        - {key: k, effect: NoSchedule}
        - {key: k, effect: NoSchedule}
        - {key: k, effect: NoSchedule}
        - {key: k, effect: NoSchedule}
  expect:
    code: 422
    fields: ['spec.devices[0].taints']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x69}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        taints:
        - {}
        - {key: a b, value: c d, effect: None}
        - {key: k, effect: PreferNoSchedule}
  expect:
    code: 422
    fields: ['spec.devices[0].taints[0].effect', 'spec.devices[0].taints[0].key', 'spec.devices[0].taints[1].effect', 'spec.devices[0].taints[1].key',
      'spec.devices[0].taints[1].value', 'spec.devices[0].taints[2].effect']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x70}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        taints:
        - {key: k, effect: NoSchedule, timeAdded: x}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x71}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        taints:
        - {key: k, effect: NoSchedule, timeAdded: '2025-01-01T02:00:00.5+02:00'}
  observe: [spec.devices]
  expect:
    ok: true
    spec.devices:
    - name: d0
      taints:
      - {key: k, effect: NoSchedule, timeAdded: '2025-01-01T00:00:00Z'}
---
name: slice-per-device-nodes
about: Devices name their nodes exactly when the slice has perDeviceNodeSelection.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x72}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: d0, nodeName: n}
      - {name: d1, allNodes: false}
      - {name: d2}
  expect:
    code: 422
    fields: ['spec.devices[0]', 'spec.devices[1]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x73}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      perDeviceNodeSelection: true
  expect:
    code: 422
    fields: [spec]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x74}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      perDeviceNodeSelection: false
  expect:
    code: 422
    fields: [spec.perDeviceNodeSelection]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x75}
    spec:
      driver: d
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - {name: d0, nodeName: n}
      - {name: d1}
      - {name: d2, nodeName: ''}
      - {name: d3, allNodes: false}
      - {name: d4, nodeName: n, allNodes: true}
      - name: d5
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
      - name: d6
        nodeSelector: {}
      - {name: d7, nodeName: N_}
      perDeviceNodeSelection: true
  expect:
    code: 422
    fields: ['spec.devices[1]', 'spec.devices[2]', 'spec.devices[2].nodeName', 'spec.devices[3]', 'spec.devices[3].allNodes', 'spec.devices[4]',
      'spec.devices[6].nodeSelector.nodeSelectorTerms', 'spec.devices[7].nodeName']
---
name: slice-counters
about: In 1.34 a device consumes counters that its own slice defines.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x76}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        consumesCounters:
        - counterSet: s
          counters:
            a: {value: '1'}
      sharedCounters:
      - name: s
        counters:
          a: {value: '1'}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x77}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        consumesCounters:
        - counterSet: t
          counters:
            a: {value: '1'}
      - name: d1
        consumesCounters:
        - counterSet: s
          counters:
            b: {value: '1'}
      - name: d2
        consumesCounters:
        - counterSet: s
          counters:
            a: {value: '1'}
        - counterSet: s
          counters:
            a: {value: '1'}
      - name: d3
        consumesCounters:
        - {}
      - name: d4
        consumesCounters:
        - counterSet: s
          counters: {}
      - name: d5
        consumesCounters:
        - counterSet: S_
          counters:
            A_: {value: '1'}
      sharedCounters:
      - name: s
        counters:
          a: {value: '1'}
  expect:
    code: 422
    fields: ['spec.devices[0].consumesCounters[0].counterSet', 'spec.devices[1].consumesCounters[0].counters', 'spec.devices[2].consumesCounters[1].counterSet',
      'spec.devices[3].consumesCounters[0].counterSet', 'spec.devices[3].consumesCounters[0].counters', 'spec.devices[4].consumesCounters[0].counters',
      'spec.devices[5].consumesCounters[0].counterSet', 'spec.devices[5].consumesCounters[0].counters[A_]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x78}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      sharedCounters:
      - name: s
        counters:
          a: {value: '1'}
      - name: s
        counters:
          b: {value: '1'}
      - name: ''
        counters:
          a: {value: '1'}
      - name: S_
        counters:
          A_: {value: '1'}
      - name: t
        counters: {}
  expect:
    code: 422
    fields: ['spec.sharedCounters[1].name', 'spec.sharedCounters[2].name', 'spec.sharedCounters[3].counters[A_]', 'spec.sharedCounters[3].name',
      'spec.sharedCounters[4].counters']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x79}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      sharedCounters:
      - name: s
        counters:
          c0: {value: '1'}
          c1: {value: '1'}
          c2: {value: '1'}
          c3: {value: '1'}
          c4: {value: '1'}
          c5: {value: '1'}
          c6: {value: '1'}
          c7: {value: '1'}
          c8: {value: '1'}
          c9: {value: '1'}
          c10: {value: '1'}
          c11: {value: '1'}
          c12: {value: '1'}
          c13: {value: '1'}
          c14: {value: '1'}
          c15: {value: '1'}
          c16: {value: '1'}
          c17: {value: '1'}
          c18: {value: '1'}
          c19: {value: '1'}
          c20: {value: '1'}
          c21: {value: '1'}
          c22: {value: '1'}
          c23: {value: '1'}
          c24: {value: '1'}
          c25: {value: '1'}
          c26: {value: '1'}
          c27: {value: '1'}
          c28: {value: '1'}
          c29: {value: '1'}
          c30: {value: '1'}
          c31: {value: '1'}
      - name: t
        counters:
          a: {value: '1'}
  expect:
    code: 422
    fields: [spec.sharedCounters]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x80}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      sharedCounters:
      - name: c0
        counters:
          a: {value: '1'}
      - name: c1
        counters:
          a: {value: '1'}
      - name: c2
        counters:
          a: {value: '1'}
      - name: c3
        counters:
          a: {value: '1'}
      - name: c4
        counters:
          a: {value: '1'}
      - name: c5
        counters:
          a: {value: '1'}
      - name: c6
        counters:
          a: {value: '1'}
      - name: c7
        counters:
          a: {value: '1'}
      - name: c8
        counters:
          a: {value: '1'}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x81}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        consumesCounters:
        - counterSet: s
          counters:
            c0: {value: '1'}
            c1: {value: '1'}
            c2: {value: '1'}
            c3: {value: '1'}
            c4: {value: '1'}
            c5: {value: '1'}
            c6: {value: '1'}
            c7: {value: '1'}
            c8: {value: '1'}
            c9: {value: '1'}
            c10: {value: '1'}
            c11: {value: '1'}
            c12: {value: '1'}
            c13: {value: '1'}
            c14: {value: '1'}
            c15: {value: '1'}
            c16: {value: '1'}
            c17: {value: '1'}
            c18: {value: '1'}
            c19: {value: '1'}
            c20: {value: '1'}
            c21: {value: '1'}
            c22: {value: '1'}
            c23: {value: '1'}
            c24: {value: '1'}
            c25: {value: '1'}
            c26: {value: '1'}
            c27: {value: '1'}
            c28: {value: '1'}
            c29: {value: '1'}
            c30: {value: '1'}
            c31: {value: '1'}
            c32: {value: '1'}
      sharedCounters:
      - name: s
        counters:
          c0: {value: '1'}
          c1: {value: '1'}
          c2: {value: '1'}
          c3: {value: '1'}
          c4: {value: '1'}
          c5: {value: '1'}
          c6: {value: '1'}
          c7: {value: '1'}
          c8: {value: '1'}
          c9: {value: '1'}
          c10: {value: '1'}
          c11: {value: '1'}
          c12: {value: '1'}
          c13: {value: '1'}
          c14: {value: '1'}
          c15: {value: '1'}
          c16: {value: '1'}
          c17: {value: '1'}
          c18: {value: '1'}
          c19: {value: '1'}
          c20: {value: '1'}
          c21: {value: '1'}
          c22: {value: '1'}
          c23: {value: '1'}
          c24: {value: '1'}
          c25: {value: '1'}
          c26: {value: '1'}
          c27: {value: '1'}
          c28: {value: '1'}
          c29: {value: '1'}
          c30: {value: '1'}
          c31: {value: '1'}
          c32: {value: '1'}
  expect:
    code: 422
    fields: ['spec.devices[0]', spec.sharedCounters]
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x82}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        consumesCounters:
        - counterSet: s
          counters:
            a: {value: '1'}
        - counterSet: t
          counters:
            a: {value: '1'}
        - counterSet: u
          counters:
            a: {value: '1'}
      sharedCounters:
      - name: s
        counters:
          a: {value: '1'}
      - name: t
        counters:
          a: {value: '1'}
      - name: u
        counters:
          a: {value: '1'}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x83}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      sharedCounters:
      - name: s
        counters:
          a: {value: 1.5Gi}
  observe: [spec.sharedCounters]
  expect:
    ok: true
    spec.sharedCounters:
    - name: s
      counters:
        a: {value: 1536Mi}
---
name: slice-binding-conditions
about: Binding conditions come with failure conditions, at most four of each and none twice.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x84}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        bindingConditions: [a]
        bindingFailureConditions: [b]
      - name: d1
        bindingConditions: [a]
      - name: d2
        bindingFailureConditions: [a]
      - name: d3
        bindingConditions: [a, a, b c]
        bindingFailureConditions: [a, b, b]
      - name: d4
        bindingConditions: [a, b, c, d, e]
        bindingFailureConditions: [f, g, h, i, j]
      - {name: d5, bindsToNode: true}
  expect:
    code: 422
    fields: ['spec.devices[1].bindingFailureConditions', 'spec.devices[2].bindingConditions', 'spec.devices[3].bindingConditions[1]', 'spec.devices[3].bindingConditions[2]',
      'spec.devices[3].bindingFailureConditions[0]', 'spec.devices[3].bindingFailureConditions[2]', 'spec.devices[4].bindingConditions', 'spec.devices[4].bindingFailureConditions']
---
name: slice-request-policy
about: A request policy needs a shareable device, and a default that it allows.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x85}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        capacity:
          m:
            value: '10'
            requestPolicy: {default: '1'}
  expect:
    code: 422
    fields: ['spec.devices[0].capacity[m].requestPolicy']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x86}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy: {}
      - name: d1
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy: {default: '11'}
      - name: d2
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validValues: ['1', '2']
      - name: d3
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '2'
              validRange: {min: '0', max: '10', step: '2'}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x87}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              validValues: ['1']
      - name: d1
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              validRange: {min: '1'}
      - name: d2
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validValues: ['1']
              validRange: {min: '1'}
      - name: d3
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '3'
              validValues: ['2', '1', '11']
      - name: d4
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validValues: ['1', '1']
      - name: d5
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validValues: ['0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '10']
      - name: d6
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validValues: [500m, '1']
  expect:
    code: 422
    fields: ['spec.devices[0].capacity[m].requestPolicy.default', 'spec.devices[1].capacity[m].requestPolicy.default', 'spec.devices[2].capacity[m].requestPolicy',
      'spec.devices[3].capacity[m].requestPolicy.validValues', 'spec.devices[3].capacity[m].requestPolicy.validValues[1]', 'spec.devices[3].capacity[m].requestPolicy.validValues[2]',
      'spec.devices[4].capacity[m].requestPolicy.validValues[1]', 'spec.devices[5].capacity[m].requestPolicy.validValues', 'spec.devices[6].capacity[m].requestPolicy.validValues[1]']
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: x88}
    spec:
      driver: d
      nodeName: n
      pool: {name: p, resourceSliceCount: 1}
      devices:
      - name: d0
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validRange: {}
      - name: d1
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '11'
              validRange: {min: '11'}
      - name: d2
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validRange: {min: '2'}
      - name: d3
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '3'
              validRange: {min: '3', max: '2'}
      - name: d4
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '3'
              validRange: {min: '1', max: '11'}
      - name: d5
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '3'
              validRange: {min: '1', max: '2'}
      - name: d6
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '2'
              validRange: {min: '2', step: '9'}
      - name: d7
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '3'
              validRange: {min: '2', step: '2'}
      - name: d8
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '2'
              validRange: {min: '2', max: '5', step: '2'}
      - name: d9
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: 1500m
              validRange: {min: '1', step: 300m}
      - name: d10
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '-1'
              validRange: {min: '-1'}
      - name: d11
        allowMultipleAllocations: true
        capacity:
          m:
            value: '10'
            requestPolicy:
              default: '1'
              validRange: {min: '1', step: '-1'}
  expect:
    code: 422
    fields: ['spec.devices[0].capacity[m].requestPolicy.validRange.min', 'spec.devices[1].capacity[m].requestPolicy.validRange.min', 'spec.devices[2].capacity[m].requestPolicy.validRange.min',
      'spec.devices[3].capacity[m].requestPolicy.validRange.max', 'spec.devices[4].capacity[m].requestPolicy.validRange.max', 'spec.devices[5].capacity[m].requestPolicy.validRange.max',
      'spec.devices[6].capacity[m].requestPolicy.validRange.step', 'spec.devices[7].capacity[m].requestPolicy.validRange.step', 'spec.devices[8].capacity[m].requestPolicy.validRange.step']
---
name: taint-rules
about: A rule needs a well-formed taint and selector.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceTaints: true, DRAPartitionableDevices: true, DRAConsumableCapacity: true, DRADeviceBindingConditions: true}
steps:
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: x89}
    spec:
      taint: {key: k, effect: NoSchedule}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 1}
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: x90}
    spec:
      deviceSelector: {}
      taint: {key: k, effect: NoSchedule}
  expect: {ok: true}
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: x91}
    spec: {}
  expect:
    code: 422
    fields: [spec.taint.effect, spec.taint.key]
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: Bad_name}
    spec:
      taint: {key: k, effect: NoSchedule}
  expect:
    code: 422
    fields: [metadata.name]
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: x92}
    spec:
      deviceSelector:
        driver: d_
        pool: P
        device: a.b
        deviceClassName: C_
        selectors:
        - cel: {expression: nope}
        - {}
      taint: {key: a b, value: c d, effect: None}
  expect:
    code: 422
    fields: [spec.deviceSelector.device, spec.deviceSelector.deviceClassName, spec.deviceSelector.driver, spec.deviceSelector.pool, 'spec.deviceSelector.selectors[0].cel.expression',
      'spec.deviceSelector.selectors[1].cel', spec.taint.effect, spec.taint.key, spec.taint.value]
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: x93}
    spec:
      deviceSelector: {driver: '', pool: '', device: '', deviceClassName: ''}
      taint: {key: k, effect: NoSchedule}
  expect:
    code: 422
    fields: [spec.deviceSelector.device, spec.deviceSelector.deviceClassName, spec.deviceSelector.driver, spec.deviceSelector.pool]
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: x94}
    spec:
      deviceSelector: {driver: 1}
      taint: {key: k, effect: NoSchedule}
  expect: {code: 400}
- create:
    apiVersion: resource.k8s.io/v1alpha3
    kind: DeviceTaintRule
    metadata: {name: r1}
    spec:
      deviceSelector:
        selectors:
        - cel: {expression: 'true'}
      taint: {key: k, effect: NoSchedule}
  expect: {ok: true}
- update: DeviceTaintRule/r1
  patch:
    spec:
      taint: {effect: NoExecute}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: DeviceTaintRule/r1
  patch:
    metadata:
      labels: {a: b}
  observe: [metadata.generation]
  expect: {ok: true, metadata.generation: 2}
- update: DeviceTaintRule/r1
  patch:
    spec:
      deviceSelector:
        selectors:
        - cel: {expression: '1'}
  expect:
    code: 422
    fields: ['spec.deviceSelector.selectors[0].cel.expression']
- update: DeviceTaintRule/r1
  patch:
    status: {}
  subresource: status
  expect: {code: 404}
