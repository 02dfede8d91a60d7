apiVersion: v1
kind: Pod
metadata:
  labels:
    version: 1.10
spec:
  nodeSelector:
    karpenter.sh/capacity-type: on-demand
