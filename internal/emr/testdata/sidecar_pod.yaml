apiVersion: v1
kind: Pod
metadata:
  labels:
    version: 1.10
spec:
  nodeSelector:
    karpenter.sh/capacity-type: on-demand
  containers:
    - name: spark-kubernetes-driver
    - name: hive-metastore
      image: registry.internal/hive-metastore:3.1.3
      command:
        - /bin/sh
        - -c
        - |
          WATCHER
        - watcher
        - /var/log/fluentd/main-container-terminated
        - "120"
        - "15"
      args:
        - "/opt/hive-metastore/bin/entrypoint.sh"
      env:
        - name: HIVE_DB_EXTERNAL
          value: "true"
        - name: HIVE_DB_HOST
          value: "db.internal"
        - name: HIVE_DB_PORT
          value: "3306"
        - name: HIVE_DB_NAME
          valueFrom:
            secretKeyRef:
              name: hive-db
              key: dbname
        - name: HIVE_DB_USER
          valueFrom:
            secretKeyRef:
              name: hive-db
              key: username
        - name: HIVE_DB_PASS
          valueFrom:
            secretKeyRef:
              name: hive-db
              key: password
        - name: HIVE_DB_DRIVER
          value: "org.mariadb.jdbc.Driver"
        - name: OPTS
          value: "-Dpassword=$(HIVE_DB_PASS)"
      resources:
        requests:
          cpu: 500m
          memory: 1Gi
        limits:
          memory: 1Gi
      volumeMounts:
        - name: emr-container-communicate
          mountPath: /var/log/fluentd
        - name: hive-metastore-0
          mountPath: /opt/hive-metastore/conf/templates
  volumes:
    - name: hive-metastore-0
      configMap:
        name: hive-conf
