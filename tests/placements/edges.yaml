name: error-out-of-reach
about: A selector that would fail on a later device, or on a held one, is no error.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, attributes: {big: true}}, {name: gpu-1}, {name: gpu-2, attributes: {big: true}}]}
- place: first
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
- {place: second, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}, expect: {outcome: error}}
- place: plain
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-1]], nodeSelector: a}}}
- place: third
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-2]], nodeSelector: a}}}
---
name: error-on-another-node
about: An error on one node fails the pod, though another node fits.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, attributes: {big: true}}]}}
- {ResourceSlice: b-gpu, spec: {driver: gpu.example.com, nodeName: b, pool: b, devices: [{name: gpu-0}]}}
- {place: p, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}, expect: {outcome: error}}
- place: q
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}
  node: a
  expect: {outcome: bound, node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
---
name: error-behind-a-request
about: A later request is only looked at once the earlier ones are met.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0}, {name: gpu-1}, {name: gpu-2}]}}
- place: p
  claims: {main: {requests: [{name: x, exactly: {deviceClassName: gpu, count: 4}}, {name: y, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}
  expect: {outcome: unschedulable}
- place: q
  claims:
    main: {requests: [{name: x, exactly: {deviceClassName: gpu, count: 2}}, {name: y, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big'], count: 5}}]}
  expect: {outcome: error}
- place: r
  claims: {main: {requests: [{name: x, exactly: {deviceClassName: gpu, count: 3}}, {name: y, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}
  expect: {outcome: unschedulable}
---
name: too-many
about: A claim holds 32 devices, and a pod more.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices:
    - {name: gpu-0}
    - {name: gpu-1}
    - {name: gpu-2}
    - {name: gpu-3}
    - {name: gpu-4}
    - {name: gpu-5}
    - {name: gpu-6}
    - {name: gpu-7}
    - {name: gpu-8}
    - {name: gpu-9}
    - {name: gpu-10}
    - {name: gpu-11}
    - {name: gpu-12}
    - {name: gpu-13}
    - {name: gpu-14}
    - {name: gpu-15}
    - {name: gpu-16}
    - {name: gpu-17}
    - {name: gpu-18}
    - {name: gpu-19}
    - {name: gpu-20}
    - {name: gpu-21}
    - {name: gpu-22}
    - {name: gpu-23}
    - {name: gpu-24}
    - {name: gpu-25}
    - {name: gpu-26}
    - {name: gpu-27}
    - {name: gpu-28}
    - {name: gpu-29}
    - {name: gpu-30}
    - {name: gpu-31}
    - {name: gpu-32}
    - {name: gpu-33}
- {place: p, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 33}}]}}, expect: {outcome: error}}
- {place: q, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}]}}, expect: {outcome: error}}
- {place: r, claims: {main: {requests: [{name: x, exactly: {deviceClassName: gpu, count: 30}}, {name: y, exactly: {deviceClassName: gpu, count: 3}}]}}, expect: {outcome: error}}
---
name: all-of-none
about: All on a node without devices.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {place: p, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}]}}, expect: {outcome: unschedulable}}
---
name: all-after-another
about: All needs a device that an earlier request took first.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, attributes: {big: true}}, {name: gpu-1, attributes: {big: false}}]}}
- place: p
  claims:
    main: {requests: [{name: any, exactly: {deviceClassName: gpu}}, {name: big, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big'], allocationMode: All}}]}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[any, gpu.example.com, a, gpu-1], [big, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
---
name: all-breaks-constraint
about: All under a constraint that its devices break.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, attributes: {numa: 0}}, {name: gpu-1, attributes: {numa: 1}}]}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}], constraints: [{matchAttribute: gpu.example.com/numa}]}}
  expect: {outcome: error}
---
name: generations
about: Only the newest generation counts, among the slices that a node reaches.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- {ResourceSlice: one, spec: {driver: gpu.example.com, nodeName: a, pool: {name: p, generation: 1, resourceSliceCount: 1}, devices: [{name: old}]}}
- {ResourceSlice: two, spec: {driver: gpu.example.com, nodeName: a, pool: {name: p, generation: 2, resourceSliceCount: 1}, devices: [{name: new}]}}
- {ResourceSlice: three, spec: {driver: gpu.example.com, nodeName: b, pool: {name: p, generation: 3, resourceSliceCount: 1}, devices: [{name: far}]}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  node: a
  expect: {outcome: bound, node: a, claims: {main: {results: [[gpu, gpu.example.com, p, new]], nodeSelector: a}}}
- {place: q, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, node: a, expect: {outcome: unschedulable}}
- place: r
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [b], node: b, claims: {main: {results: [[gpu, gpu.example.com, p, far]], nodeSelector: b}}}
---
name: pool-across-nodes
about: A pool with a slice on each of two nodes.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: {name: p, generation: 1, resourceSliceCount: 2}, devices: [{name: x}]}}
- {ResourceSlice: b-gpu, spec: {driver: gpu.example.com, nodeName: b, pool: {name: p, generation: 1, resourceSliceCount: 2}, devices: [{name: y}]}}
- {place: all, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}]}}, expect: {outcome: error}}
- place: one
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a, b], node: a, claims: {main: {results: [[gpu, gpu.example.com, p, x]], nodeSelector: a}}}
---
name: invalid-pool-unselected
about: An invalid pool of which the request wants nothing.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: one, spec: {driver: gpu.example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 2}, devices: [{name: x, attributes: {big: false}}]}}
- {ResourceSlice: two, spec: {driver: gpu.example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 2}, devices: [{name: x, attributes: {big: false}}]}}
- {place: p, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}}]}}, expect: {outcome: error}}
- {place: q, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, expect: {outcome: error}}
- {place: none, expect: {outcome: bound, feasible: [a], node: a}}
---
name: config-for-several
about: Config of a class that two requests use, and config that names both.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: class}}}]}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0}, {name: gpu-1}]}}
- place: p
  claims:
    main:
      requests: [{name: x, exactly: {deviceClassName: gpu}}, {name: y, exactly: {deviceClassName: gpu}}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: both}}, requests: [x, y]}, {opaque: {driver: gpu.example.com, parameters: {mode: one}}, requests: [y]}]
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims:
      main:
        results: [[x, gpu.example.com, a, gpu-0], [y, gpu.example.com, a, gpu-1]]
        config:
        - [FromClass, [x, y], gpu.example.com, {mode: class}]
        - [FromClaim, [x, y], gpu.example.com, {mode: both}]
        - [FromClaim, [x, y], gpu.example.com, {mode: both}]
        - [FromClaim, [y], gpu.example.com, {mode: one}]
        nodeSelector: a
---
name: admin-beside-others
about: Admin access and the other requests of the same pod.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0}, {name: gpu-1}]}}
- place: two
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, adminAccess: true}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, a, gpu-1, {adminAccess: true}]], nodeSelector: a}}
- {place: three, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3, adminAccess: true}}]}}, expect: {outcome: unschedulable}}
- place: mixed
  claims: {main: {requests: [{name: x, exactly: {deviceClassName: gpu, adminAccess: true}}, {name: y, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[x, gpu.example.com, a, gpu-0, {adminAccess: true}], [y, gpu.example.com, a, gpu-1]], nodeSelector: a}}}
- {finish: mixed}
- place: claims
  claims: {one: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}, two: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {one: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}, two: {results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true}]], nodeSelector: a}}
- place: all
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true, allocationMode: All}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, a, gpu-1, {adminAccess: true}]], nodeSelector: a}}
---
name: error-out-of-reach-1.32
about: A selector that would fail on a later device, or on a held one, is no error.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices: [{name: gpu-0, basic: {attributes: {big: true}}}, {name: gpu-1, basic: {}}, {name: gpu-2, basic: {attributes: {big: true}}}]
- place: first
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
- {place: second, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}, expect: {outcome: error}}
- place: plain
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-1]], nodeSelector: a}}}
- place: third
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-2]], nodeSelector: a}}}
---
name: error-on-another-node-1.32
about: An error on one node fails the pod, though another node fits.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, basic: {attributes: {big: true}}}]}}
- {ResourceSlice: b-gpu, spec: {driver: gpu.example.com, nodeName: b, pool: b, devices: [{name: gpu-0, basic: {}}]}}
- {place: p, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}, expect: {outcome: error}}
- place: q
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}
  node: a
  expect: {outcome: bound, node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
---
name: error-behind-a-request-1.32
about: A later request is only looked at once the earlier ones are met.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, basic: {}}, {name: gpu-1, basic: {}}, {name: gpu-2, basic: {}}]}}
- place: p
  claims: {main: {requests: [{name: x, deviceClassName: gpu, count: 4}, {name: y, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}
  expect: {outcome: unschedulable}
- place: q
  claims: {main: {requests: [{name: x, deviceClassName: gpu, count: 2}, {name: y, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big'], count: 5}]}}
  expect: {outcome: error}
- place: r
  claims: {main: {requests: [{name: x, deviceClassName: gpu, count: 3}, {name: y, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}
  expect: {outcome: unschedulable}
---
name: too-many-1.32
about: A claim holds 32 devices, and a pod more.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices:
    - {name: gpu-0, basic: {}}
    - {name: gpu-1, basic: {}}
    - {name: gpu-2, basic: {}}
    - {name: gpu-3, basic: {}}
    - {name: gpu-4, basic: {}}
    - {name: gpu-5, basic: {}}
    - {name: gpu-6, basic: {}}
    - {name: gpu-7, basic: {}}
    - {name: gpu-8, basic: {}}
    - {name: gpu-9, basic: {}}
    - {name: gpu-10, basic: {}}
    - {name: gpu-11, basic: {}}
    - {name: gpu-12, basic: {}}
    - {name: gpu-13, basic: {}}
    - {name: gpu-14, basic: {}}
    - {name: gpu-15, basic: {}}
    - {name: gpu-16, basic: {}}
    - {name: gpu-17, basic: {}}
    - {name: gpu-18, basic: {}}
    - {name: gpu-19, basic: {}}
    - {name: gpu-20, basic: {}}
    - {name: gpu-21, basic: {}}
    - {name: gpu-22, basic: {}}
    - {name: gpu-23, basic: {}}
    - {name: gpu-24, basic: {}}
    - {name: gpu-25, basic: {}}
    - {name: gpu-26, basic: {}}
    - {name: gpu-27, basic: {}}
    - {name: gpu-28, basic: {}}
    - {name: gpu-29, basic: {}}
    - {name: gpu-30, basic: {}}
    - {name: gpu-31, basic: {}}
    - {name: gpu-32, basic: {}}
    - {name: gpu-33, basic: {}}
- {place: p, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, count: 33}]}}, expect: {outcome: error}}
- {place: q, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, allocationMode: All}]}}, expect: {outcome: error}}
- {place: r, claims: {main: {requests: [{name: x, deviceClassName: gpu, count: 30}, {name: y, deviceClassName: gpu, count: 3}]}}, expect: {outcome: error}}
---
name: all-of-none-1.32
about: All on a node without devices.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {place: p, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, allocationMode: All}]}}, expect: {outcome: bound, feasible: [a], node: a, claims: {main: {}}}}
---
name: all-after-another-1.32
about: All needs a device that an earlier request took first.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, basic: {attributes: {big: true}}}, {name: gpu-1, basic: {attributes: {big: false}}}]}
- place: p
  claims: {main: {requests: [{name: any, deviceClassName: gpu}, {name: big, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big'], allocationMode: All}]}}
  expect: {outcome: unschedulable}
---
name: all-breaks-constraint-1.32
about: All under a constraint that its devices break.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, basic: {attributes: {numa: 0}}}, {name: gpu-1, basic: {attributes: {numa: 1}}}]}
- {place: p, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, allocationMode: All}], constraints: [{matchAttribute: gpu.example.com/numa}]}}, expect: {outcome: error}}
---
name: generations-1.32
about: Only the newest generation counts, among the slices that a node reaches.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- {ResourceSlice: one, spec: {driver: gpu.example.com, nodeName: a, pool: {name: p, generation: 1, resourceSliceCount: 1}, devices: [{name: old, basic: {}}]}}
- {ResourceSlice: two, spec: {driver: gpu.example.com, nodeName: a, pool: {name: p, generation: 2, resourceSliceCount: 1}, devices: [{name: new, basic: {}}]}}
- {ResourceSlice: three, spec: {driver: gpu.example.com, nodeName: b, pool: {name: p, generation: 3, resourceSliceCount: 1}, devices: [{name: far, basic: {}}]}}
- place: p
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu}]}}
  node: a
  expect: {outcome: bound, node: a, claims: {main: {results: [[gpu, gpu.example.com, p, new]], nodeSelector: a}}}
- {place: q, claims: {main: {requests: [{name: gpu, deviceClassName: gpu}]}}, node: a, expect: {outcome: unschedulable}}
- place: r
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu}]}}
  expect: {outcome: bound, feasible: [b], node: b, claims: {main: {results: [[gpu, gpu.example.com, p, far]], nodeSelector: b}}}
---
name: pool-across-nodes-1.32
about: A pool with a slice on each of two nodes.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: {name: p, generation: 1, resourceSliceCount: 2}, devices: [{name: x, basic: {}}]}}
- {ResourceSlice: b-gpu, spec: {driver: gpu.example.com, nodeName: b, pool: {name: p, generation: 1, resourceSliceCount: 2}, devices: [{name: y, basic: {}}]}}
- {place: all, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, allocationMode: All}]}}, expect: {outcome: error}}
- place: one
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu}]}}
  expect: {outcome: bound, feasible: [a, b], node: a, claims: {main: {results: [[gpu, gpu.example.com, p, x]], nodeSelector: a}}}
---
name: invalid-pool-unselected-1.32
about: An invalid pool of which the request wants nothing.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: one, spec: {driver: gpu.example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 2}, devices: [{name: x, basic: {attributes: {big: false}}}]}}
- {ResourceSlice: two, spec: {driver: gpu.example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 2}, devices: [{name: x, basic: {attributes: {big: false}}}]}}
- {place: p, claims: {main: {requests: [{name: gpu, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big']}]}}, expect: {outcome: unschedulable}}
- {place: q, claims: {main: {requests: [{name: gpu, deviceClassName: gpu}]}}, expect: {outcome: error}}
- {place: none, expect: {outcome: bound, feasible: [a], node: a}}
---
name: config-for-several-1.32
about: Config of a class that two requests use, and config that names both.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], config: [{opaque: {driver: gpu.example.com, parameters: {mode: class}}}]}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, basic: {}}, {name: gpu-1, basic: {}}]}}
- place: p
  claims:
    main:
      requests: [{name: x, deviceClassName: gpu}, {name: y, deviceClassName: gpu}]
      config: [{opaque: {driver: gpu.example.com, parameters: {mode: both}}, requests: [x, y]}, {opaque: {driver: gpu.example.com, parameters: {mode: one}}, requests: [y]}]
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims:
      main:
        results: [[x, gpu.example.com, a, gpu-0], [y, gpu.example.com, a, gpu-1]]
        config:
        - [FromClass, [], gpu.example.com, {mode: class}]
        - [FromClass, [], gpu.example.com, {mode: class}]
        - [FromClaim, [x, y], gpu.example.com, {mode: both}]
        - [FromClaim, [y], gpu.example.com, {mode: one}]
        nodeSelector: a
---
name: admin-beside-others-1.32
about: Admin access and the other requests of the same pod.
source: recorded
kubernetes: 1.32.3
gates: {DynamicResourceAllocation: true, DRAAdminAccess: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, basic: {}}, {name: gpu-1, basic: {}}]}}
- place: two
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu, count: 2, adminAccess: true}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, a, gpu-0, {adminAccess: true}]], nodeSelector: a}}
- place: three
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu, count: 3, adminAccess: true}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims:
      main:
        results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, a, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, a, gpu-0, {adminAccess: true}]]
        nodeSelector: a
- place: mixed
  claims: {main: {requests: [{name: x, deviceClassName: gpu, adminAccess: true}, {name: y, deviceClassName: gpu}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[x, gpu.example.com, a, gpu-0, {adminAccess: true}], [y, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
- {finish: mixed}
- place: claims
  claims: {one: {requests: [{name: gpu, deviceClassName: gpu}]}, two: {requests: [{name: gpu, deviceClassName: gpu, adminAccess: true}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {one: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}, two: {results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true}]], nodeSelector: a}}
- place: all
  claims: {main: {requests: [{name: gpu, deviceClassName: gpu, adminAccess: true, allocationMode: All}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true}], [gpu, gpu.example.com, a, gpu-1, {adminAccess: true}]], nodeSelector: a}}
---
name: selectors-add-up
about: The node selectors of two pools are joined, each requirement once.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a, labels: {rack: '1', zone: x}}
- {Node: b, labels: {rack: '1'}}
- ResourceSlice: one-gpu
  spec: {driver: gpu.example.com, pool: one, devices: [{name: x, attributes: {n: 1}}], nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: ['1', '2']}]}]}}
- ResourceSlice: two-gpu
  spec:
    driver: gpu.example.com
    pool: two
    devices: [{name: y, attributes: {n: 2}}]
    nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: ['2', '1']}, {key: zone, operator: In, values: [x]}]}]}
- place: p
  claims:
    main:
      requests:
      - {name: x, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].n == 1']}}
      - {name: y, exactly: {deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].n == 2']}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims:
      main:
        results: [[x, gpu.example.com, one, x], [y, gpu.example.com, two, y]]
        nodeSelector: [{matchExpressions: [{key: rack, operator: In, values: ['1', '2']}, {key: zone, operator: In, values: [x]}]}]
---
name: node-relabelled
about: A node comes into reach of a pool, and is cordoned.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: net-gpu
  spec: {driver: gpu.example.com, pool: net, devices: [{name: gpu-0}, {name: gpu-1}], nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: ['1']}]}]}}
- {place: p, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, expect: {outcome: unschedulable}}
- {Node: a, labels: {rack: '1'}}
- place: q
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, net, gpu-0]], nodeSelector: [{matchExpressions: [{key: rack, operator: In, values: ['1']}]}]}}
- {Node: a, labels: {rack: '1'}, spec: {unschedulable: true}}
- {place: r, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, expect: {outcome: unschedulable}}
---
name: alternative-within-the-limit
about: An alternative that would pass 32 devices gives way to the next.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices:
    - {name: gpu-0}
    - {name: gpu-1}
    - {name: gpu-2}
    - {name: gpu-3}
    - {name: gpu-4}
    - {name: gpu-5}
    - {name: gpu-6}
    - {name: gpu-7}
    - {name: gpu-8}
    - {name: gpu-9}
    - {name: gpu-10}
    - {name: gpu-11}
    - {name: gpu-12}
    - {name: gpu-13}
    - {name: gpu-14}
    - {name: gpu-15}
    - {name: gpu-16}
    - {name: gpu-17}
    - {name: gpu-18}
    - {name: gpu-19}
    - {name: gpu-20}
    - {name: gpu-21}
    - {name: gpu-22}
    - {name: gpu-23}
    - {name: gpu-24}
    - {name: gpu-25}
    - {name: gpu-26}
    - {name: gpu-27}
    - {name: gpu-28}
    - {name: gpu-29}
    - {name: gpu-30}
    - {name: gpu-31}
    - {name: gpu-32}
    - {name: gpu-33}
- place: p
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: many, deviceClassName: gpu, count: 33}, {name: one, deviceClassName: gpu}]}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu/one, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
- place: q
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: many, deviceClassName: gpu, count: 33}, {name: more, deviceClassName: gpu, count: 34}]}]}}
  expect: {outcome: error}
---
name: alternative-missing-class
about: Every alternative needs its class.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0}]}}
- {place: p, claims: {main: {requests: [{name: gpu, firstAvailable: [{name: x, deviceClassName: gpu}, {name: y, deviceClassName: none}]}]}}, expect: {outcome: unschedulable}}
---
name: alternative-gives-way
about: An alternative gives way to a later request, and a constraint binds only the one that it names.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices:
    - {name: gpu-0, attributes: {numa: 0}}
    - {name: gpu-1, attributes: {numa: 1}}
    - {name: gpu-2, attributes: {numa: 2}}
    - {name: gpu-3, attributes: {numa: 3}}
    - {name: gpu-4, attributes: {numa: 4}}
- place: p
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: pair, deviceClassName: gpu, count: 2}, {name: loose, deviceClassName: gpu, count: 2}]}]
      constraints: [{matchAttribute: gpu.example.com/numa, requests: [gpu/pair]}]
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu/loose, gpu.example.com, a, gpu-0], [gpu/loose, gpu.example.com, a, gpu-1]], nodeSelector: a}}}
- place: q
  claims:
    main:
      requests: [{name: gpu, firstAvailable: [{name: three, deviceClassName: gpu, count: 3}, {name: two, deviceClassName: gpu, count: 2}]}, {name: more, exactly: {deviceClassName: gpu}}]
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu/two, gpu.example.com, a, gpu-2], [gpu/two, gpu.example.com, a, gpu-3], [more, gpu.example.com, a, gpu-4]], nodeSelector: a}}
---
name: first-node-whatever-the-alternative
about: 1.34 does not rank nodes by alternative.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0}]}}
- {ResourceSlice: b-gpu, spec: {driver: gpu.example.com, nodeName: b, pool: b, devices: [{name: gpu-0}, {name: gpu-1}]}}
- place: p
  claims: {main: {requests: [{name: gpu, firstAvailable: [{name: two, deviceClassName: gpu, count: 2}, {name: one, deviceClassName: gpu}]}]}}
  expect: {outcome: bound, feasible: [a, b], node: a, claims: {main: {results: [[gpu/one, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
---
name: qualified-attribute
about: A constraint finds an attribute with or without the domain of the driver.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices: [{name: gpu-0, attributes: {other.example.com/numa: 1}}, {name: gpu-1, attributes: {numa: 1}}, {name: gpu-2, attributes: {gpu.example.com/numa: 1}}]
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}], constraints: [{matchAttribute: gpu.example.com/numa}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-1], [gpu, gpu.example.com, a, gpu-2]], nodeSelector: a}}}
---
name: claim-used-twice
about: Two entries name one claim.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0}, {name: gpu-1}]}}
- {ResourceClaim: shared, spec: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
- {place: q, claims: {one: shared}, expect: {outcome: bound, feasible: [a], node: a, claims: {one: {results: [[gpu, gpu.example.com, a, gpu-1]], nodeSelector: a}}}}
- {finish: q}
- place: r
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-1]], nodeSelector: a}}}
---
name: pod-totals
about: Init containers, sidecars, limits alone, pod-level requests, storage and huge pages.
source: recorded
kubernetes: 1.34.3
steps:
- {Node: a, allocatable: {cpu: 4, ephemeral-storage: 1Gi}}
- {place: init, spec: {initContainers: [{name: i, image: app, resources: {requests: {cpu: '5'}}}]}, expect: {outcome: unschedulable}}
- {place: sidecar, requests: {cpu: 3}, spec: {initContainers: [{name: i, image: app, restartPolicy: Always, resources: {requests: {cpu: '2'}}}]}, expect: {outcome: unschedulable}}
- {place: limits, spec: {containers: [{name: c, image: app, resources: {limits: {cpu: '5'}}}]}, expect: {outcome: unschedulable}}
- {place: level, spec: {resources: {requests: {cpu: '5'}}}, expect: {outcome: unschedulable}}
- {place: disk, requests: {ephemeral-storage: 2Gi}, expect: {outcome: unschedulable}}
- {place: pages, requests: {cpu: 1, hugepages-2Mi: 2Mi}, expect: {outcome: unschedulable}}
- {place: fits, requests: {cpu: 3}, spec: {initContainers: [{name: i, image: app, resources: {requests: {cpu: '4'}}}]}, expect: {outcome: bound, feasible: [a], node: a}}
- {place: over, requests: {cpu: 1m}, expect: {outcome: unschedulable}}
- {place: nothing, expect: {outcome: bound, feasible: [a], node: a}}
---
name: rule-selectors
about: Rules by pool, class and selector, and one without any.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {DeviceClass: big, spec: {selectors: ['device.attributes[''gpu.example.com''].big']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices: [{name: gpu-0, attributes: {big: true}}, {name: gpu-1, attributes: {big: false}}, {name: gpu-2}, {name: gpu-3}, {name: gpu-4}]
- {DeviceTaintRule: far, spec: {deviceSelector: {pool: b}, taint: {key: example.com/t, effect: NoSchedule}}}
- {DeviceTaintRule: big, spec: {deviceSelector: {deviceClassName: big}, taint: {key: example.com/t, effect: NoSchedule}}}
- {DeviceTaintRule: small, spec: {deviceSelector: {selectors: ['!device.attributes[''gpu.example.com''].big']}, taint: {key: example.com/t, effect: NoSchedule}}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-2]], nodeSelector: a}}}
- {DeviceTaintRule: any, spec: {taint: {key: example.com/t, effect: NoSchedule}}}
- {place: q, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, expect: {outcome: unschedulable}}
- {delete: DeviceTaintRule/any}
- {delete: DeviceTaintRule/big}
- place: r
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
---
name: all-with-a-taint
about: All fails on a tainted device, and admin access needs a toleration too.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, taints: [{key: example.com/t, effect: NoSchedule}]}, {name: gpu-1}]}}
- {place: p, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}]}}, expect: {outcome: unschedulable}}
- place: q
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-1, {adminAccess: true}]], nodeSelector: a}}}
- place: r
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, tolerations: [{operator: Exists}], allocationMode: All}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0], [gpu, gpu.example.com, a, gpu-1]], nodeSelector: a}}}
---
name: counters-lost
about: A device that a taint turns down keeps its counters for the rest of the attempt.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices:
    - {name: whole, taints: [{key: example.com/t, effect: NoSchedule}], consumesCounters: [{counterSet: card, counters: {memory: 2}}]}
    - {name: half, consumesCounters: [{counterSet: card, counters: {memory: 1}}]}
    sharedCounters: [{name: card, counters: {memory: 2}}]
- {place: p, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, expect: {outcome: unschedulable}}
---
name: counters-across-nodes
about: A device held from one node uses the counters that another node needs.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {Node: b}
- ResourceSlice: p-gpu
  spec:
    driver: gpu.example.com
    pool: p
    devices: [{name: x, nodeName: a, consumesCounters: [{counterSet: card, counters: {memory: 2}}]}, {name: y, nodeName: b, consumesCounters: [{counterSet: card, counters: {memory: 1}}]}]
    perDeviceNodeSelection: true
    sharedCounters: [{name: card, counters: {memory: 2}}]
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  node: a
  expect: {outcome: bound, node: a, claims: {main: {results: [[gpu, gpu.example.com, p, x]], nodeSelector: a}}}
- {place: q, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}, expect: {outcome: unschedulable}}
- {finish: p}
- place: r
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  node: b
  expect: {outcome: bound, node: b, claims: {main: {results: [[gpu, gpu.example.com, p, y]], nodeSelector: b}}}
---
name: capacity-as-a-filter
about: On a device that cannot be shared, a capacity request only filters.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, capacity: {memory: 8Gi}}, {name: gpu-1, capacity: {memory: 4Gi}}]}}
- {place: other, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {cores: '1'}}}}]}}, expect: {outcome: unschedulable}}
- {place: big, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 9Gi}}}}]}}, expect: {outcome: unschedulable}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
- {place: q, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 5Gi}}}}]}}, expect: {outcome: unschedulable}}
- place: r
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-1]], nodeSelector: a}}}
---
name: shares-within-a-pod
about: Requests of one pod share a device, and so does a count of two.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices: [{name: gpu-0, allowMultipleAllocations: true, capacity: {memory: 10Gi}}, {name: gpu-1, allowMultipleAllocations: true, capacity: {memory: 10Gi}}]
- place: p
  claims:
    main: {requests: [{name: x, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}}}, {name: y, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}}}]}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims:
      main:
        results: [[x, gpu.example.com, a, gpu-0, {consumedCapacity: {memory: 1073741824}, shareID: true}], [y, gpu.example.com, a, gpu-0, {consumedCapacity: {memory: 1073741824}, shareID: true}]]
        nodeSelector: a
- place: q
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, capacity: {requests: {memory: 1Gi}}}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims:
      main:
        results:
        - [gpu, gpu.example.com, a, gpu-0, {consumedCapacity: {memory: 1073741824}, shareID: true}]
        - [gpu, gpu.example.com, a, gpu-0, {consumedCapacity: {memory: 1073741824}, shareID: true}]
        nodeSelector: a
- place: admin
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true, capacity: {requests: {memory: 6Gi}}}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {adminAccess: true, consumedCapacity: {memory: 6442450944}, shareID: true}]], nodeSelector: a}}
- place: all
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All, capacity: {requests: {memory: 1Gi}}}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims:
      main:
        results:
        - [gpu, gpu.example.com, a, gpu-0, {consumedCapacity: {memory: 1073741824}, shareID: true}]
        - [gpu, gpu.example.com, a, gpu-1, {consumedCapacity: {memory: 1073741824}, shareID: true}]
        nodeSelector: a
---
name: shares-without-capacity
about: A shareable device without a capacity has no limit.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, allowMultipleAllocations: true}]}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {shareID: true}]], nodeSelector: a}}}
- place: q
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {shareID: true}]], nodeSelector: a}}}
---
name: shares-of-two-capacities
about: Valid values round up, and a capacity that is not named goes whole or by its default.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices: [{name: gpu-0, allowMultipleAllocations: true, capacity: {memory: {value: 10Gi, requestPolicy: {default: 1Gi, validValues: [1Gi, 4Gi]}}, cores: '4'}}]
- {place: over, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 5Gi, cores: '1'}}}}]}}, expect: {outcome: unschedulable}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 2Gi, cores: 500m}}}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {consumedCapacity: {cores: 0.5, memory: 4294967296}, shareID: true}]], nodeSelector: a}}
- {place: whole, claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}}}]}}, expect: {outcome: unschedulable}}
- place: q
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {cores: '1'}}}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, gpu-0, {consumedCapacity: {cores: 1, memory: 1073741824}, shareID: true}]], nodeSelector: a}}
---
name: distinct-devices
about: In 1.34 distinctAttribute keeps two requests off one device, and needs the attribute.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: a
    devices:
    - {name: bare, allowMultipleAllocations: true}
    - {name: gpu-0, attributes: {rack: a}, allowMultipleAllocations: true}
    - {name: gpu-1, attributes: {rack: a}, allowMultipleAllocations: true}
- place: p
  claims: {main: {requests: [{name: x, exactly: {deviceClassName: gpu}}, {name: y, exactly: {deviceClassName: gpu}}], constraints: [{distinctAttribute: gpu.example.com/rack}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[x, gpu.example.com, a, gpu-0, {shareID: true}], [y, gpu.example.com, a, gpu-1, {shareID: true}]], nodeSelector: a}}
---
name: extended-with-none-allocatable
about: A node whose device plugin reports none.
source: recorded
kubernetes: 1.34.3
gates: {DRAPartitionableDevices: true, DRADeviceTaints: true, DRAConsumableCapacity: true, DRAExtendedResource: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com'], extendedResourceName: example.com/gpu}}
- {Node: a, allocatable: {example.com/gpu: 0}}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0}, {name: gpu-1}]}}
- {place: p, requests: {example.com/gpu: 1}, expect: {outcome: unschedulable}}
---
name: binding-conditions-last
about: A pool with binding conditions is tried last.
source: recorded
kubernetes: 1.34.3
gates: {DRADeviceBindingConditions: true}
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- {ResourceSlice: a-gpu, spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: slow, bindingConditions: [Attached], bindingFailureConditions: [Failed]}]}}
- {ResourceSlice: z, spec: {driver: gpu.example.com, nodeName: a, pool: z, devices: [{name: ready}]}}
- place: p
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu, gpu.example.com, z, ready]], nodeSelector: a}}}
- place: q
  claims: {main: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
  expect:
    outcome: bound
    feasible: [a]
    node: a
    claims: {main: {results: [[gpu, gpu.example.com, a, slow, {bindingConditions: [Attached], bindingFailureConditions: [Failed]}]], nodeSelector: a}}
---
name: all-as-a-later-alternative
about: Up to 1.35, All in a later alternative takes one device and goes on as the first alternative.
source: recorded
kubernetes: 1.34.3
steps:
- {DeviceClass: gpu, spec: {selectors: [device.driver == 'gpu.example.com']}}
- {Node: a}
- ResourceSlice: a-gpu
  spec: {driver: gpu.example.com, nodeName: a, pool: a, devices: [{name: gpu-0, attributes: {big: false}}, {name: gpu-1, attributes: {big: false}}, {name: gpu-2, attributes: {big: true}}]}
- place: three
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: x, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big'], count: 3}, {name: y, deviceClassName: gpu, allocationMode: All}]
  expect: {outcome: unschedulable}
- place: two
  claims:
    main:
      requests:
      - name: gpu
        firstAvailable: [{name: x, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big'], count: 2}, {name: y, deviceClassName: gpu, allocationMode: All}]
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu/y, gpu.example.com, a, gpu-0], [gpu/x, gpu.example.com, a, gpu-2]], nodeSelector: a}}}
- {finish: two}
- place: one
  claims:
    main:
      requests:
      - {name: gpu, firstAvailable: [{name: x, deviceClassName: gpu, selectors: ['device.attributes[''gpu.example.com''].big && false']}, {name: y, deviceClassName: gpu, allocationMode: All}]}
  expect: {outcome: bound, feasible: [a], node: a, claims: {main: {results: [[gpu/y, gpu.example.com, a, gpu-0]], nodeSelector: a}}}
