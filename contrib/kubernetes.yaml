# A cluster with one shard, `main`. For a further shard, copy its config file and the last three objects.
#
# It needs an image built from the Containerfile, a bucket, a NATS service, a proxy that signs users in, and a secret:
#   kubectl create secret generic symtrail --from-env-file=environment
# with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION, NATS_USER, NATS_PASSWORD and GIT_HOST_TOKEN.
apiVersion: v1
kind: ConfigMap
metadata:
  name: symtrail
data:
  cluster.toml: |
    listen = "0.0.0.0:7878"
    hosts = ["code.example.com"]

    [cluster]
    store = "s3://example-code-search/symtrail"
    nats = "nats://nats:4222"

    [access]
    user_header = "X-Forwarded-User"
    # Only your proxy's addresses. Any pod in this range can claim to be any user.
    trusted_proxies = ["192.0.2.0/28"]
  main.toml: |
    [cluster]
    store = "s3://example-code-search/symtrail"
    nats = "nats://nats:4222"

    [[remotes]]
    host = "gitlab"
    url = "https://git.example.com"
    owner = "platform"
    token_env = "GIT_HOST_TOKEN"
---
apiVersion: v1
kind: Service
metadata:
  name: symtrail
spec:
  selector: {app: symtrail-front}
  ports:
    - {name: http, port: 80, targetPort: 7878}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: symtrail-front
spec:
  replicas: 2
  selector: {matchLabels: {app: symtrail-front}}
  template:
    metadata:
      labels: {app: symtrail-front}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: symtrail-front}}
      containers:
        - name: symtrail
          image: symtrail:0.2.0
          args: [serve, --config, /etc/symtrail/cluster.toml]
          envFrom:
            - secretRef: {name: symtrail}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources: {requests: {cpu: "1", memory: 512Mi}}
          readinessProbe: {httpGet: {path: /healthz, port: 7878}}
          volumeMounts:
            - {name: config, mountPath: /etc/symtrail}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: symtrail}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: symtrail-publisher-main
spec:
  replicas: 1
  serviceName: symtrail-publisher-main
  selector: {matchLabels: {app: symtrail-publisher, shard: main}}
  template:
    metadata:
      labels: {app: symtrail-publisher, shard: main}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: symtrail
          image: symtrail:0.2.0
          args: [publish, main, --watch, --config, /etc/symtrail/main.toml]
          envFrom:
            - secretRef: {name: symtrail}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources: {requests: {cpu: "2", memory: 2Gi}}
          volumeMounts:
            - {name: config, mountPath: /etc/symtrail}
            - {name: tmp, mountPath: /tmp}
            - {name: index, mountPath: /index}
      volumes:
        - {name: config, configMap: {name: symtrail}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: index}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 100Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: symtrail-node-main
spec:
  replicas: 2
  serviceName: symtrail-node-main
  # A node checks its copy before it answers, and the next must not be replaced meanwhile.
  minReadySeconds: 60
  selector: {matchLabels: {app: symtrail-node, shard: main}}
  template:
    metadata:
      labels: {app: symtrail-node, shard: main}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: symtrail-node, shard: main}}
      containers:
        - name: symtrail
          image: symtrail:0.2.0
          args: [node, main, --config, /etc/symtrail/cluster.toml]
          envFrom:
            - secretRef: {name: symtrail}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources: {requests: {cpu: "2", memory: 8Gi}}
          # The file appears once the first copy is whole.
          readinessProbe: {exec: {command: [test, -f, /index/symtrail/shards/main/receipt]}}
          volumeMounts:
            - {name: config, mountPath: /etc/symtrail}
            - {name: tmp, mountPath: /tmp}
            - {name: index, mountPath: /index}
      volumes:
        - {name: config, configMap: {name: symtrail}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: index}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: symtrail-node-main
spec:
  minAvailable: 1
  selector: {matchLabels: {app: symtrail-node, shard: main}}
