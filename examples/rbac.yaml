# All that `dra-core run` needs. To look after one namespace (--namespace), bind the role with a RoleBinding there.
apiVersion: v1
kind: Namespace
metadata:
  name: dra-core
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: dra-core
  namespace: dra-core
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dra-core
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  # Up to 1.34 a claim's owner reference has blockOwnerDeletion, which OwnerReferencesPermissionEnforcement guards.
  - apiGroups: [""]
    resources: [pods/finalizers]
    verbs: [update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaimtemplates]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims/status]
    verbs: [patch]
  # From 1.36, changing a claim's allocation or consumers needs this too.
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims/binding]
    verbs: [update, patch]
  # Only with the gate GenericWorkload. Patching a PodGroup removes its protection finalizer.
  - apiGroups: [scheduling.k8s.io]
    resources: [podgroups]
    verbs: [get, list, watch, patch]
  - apiGroups: [scheduling.k8s.io]
    resources: [podgroups/status]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dra-core
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: dra-core
subjects:
  - kind: ServiceAccount
    name: dra-core
    namespace: dra-core
---
# Only with --leader-elect. A create cannot be limited to a name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: dra-core-leader-election
  namespace: dra-core
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [dra-core]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: dra-core-leader-election
  namespace: dra-core
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: dra-core-leader-election
subjects:
  - kind: ServiceAccount
    name: dra-core
    namespace: dra-core
