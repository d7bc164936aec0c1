apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: notebooks.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Notebook, plural: notebooks}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image, gpuTemplate]
              properties:
                image: {type: string, minLength: 1}
                gpuTemplate: {type: string, description: The ResourceClaimTemplate of the notebook's GPU.}
                suspended: {type: boolean, default: false}
            status:
              type: object
              properties:
                phase: {type: string}
                message: {type: string}
                observedGeneration: {type: integer}
