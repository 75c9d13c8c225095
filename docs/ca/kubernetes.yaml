# The service, and a pod that enrolls with its service account's token. See kubernetes.md.
apiVersion: v1
kind: Service
metadata: {name: kegver, namespace: kegver}
spec:
  selector: {app: kegver}
  ports:
    - {name: https, port: 8443}
    - {name: crl, port: 8480}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kegver, namespace: kegver}
spec:
  # The embedded database serves one instance.
  replicas: 1
  serviceName: kegver
  selector:
    matchLabels: {app: kegver}
  template:
    metadata:
      labels: {app: kegver}
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        # Otherwise each mount would open the keys to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: kegver
          image: kegver:0.1.0
          args:
            - serve
            - --server.address=0.0.0.0
            - --kegver.tls.names=kegver.kegver.svc
            - --kegver.jwt.issuers.k8s.issuer=https://kubernetes.default.svc.cluster.local
            - --kegver.jwt.issuers.k8s.audience=kegver
            - --kegver.jwt.issuers.k8s.names=URI:spiffe://example.org/ns/{kubernetes.io/namespace}/sa/{kubernetes.io/serviceaccount/name}
            - --kegver.jwt.issuers.k8s.jwks-uri=https://kubernetes.default.svc/openid/v1/jwks
            - --kegver.jwt.issuers.k8s.ca-file=/var/run/secrets/kubernetes.io/serviceaccount/ca.crt
            - --kegver.jwt.issuers.k8s.token-file=/var/run/secrets/kubernetes.io/serviceaccount/token
          # The first start makes the parameters, which can take minutes.
          startupProbe:
            httpGet: {scheme: HTTPS, port: 8443, path: /actuator/health/liveness}
            failureThreshold: 180
          livenessProbe:
            httpGet: {scheme: HTTPS, port: 8443, path: /actuator/health/liveness}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {scheme: HTTPS, port: 8443, path: /actuator/health/readiness}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/kegver}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: example, namespace: kegver}
---
apiVersion: v1
kind: Pod
metadata: {name: example, namespace: kegver}
spec:
  serviceAccountName: example
  automountServiceAccountToken: false
  securityContext:
    runAsNonRoot: true
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  initContainers:
    - name: enroll
      image: kegver:0.1.0
      args:
        - enroll
        - --ca=https://kegver.kegver.svc:8443
        - --ca-file=/etc/kegver/tls.pem
        - --jwt-file=/var/run/kegver/token
        - --key-type=ec-p256
        - --out=/certs/example
      securityContext: &restricted
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts: &mounts
        - {name: certs, mountPath: /certs}
        - {name: tls, mountPath: /etc/kegver}
        - {name: token, mountPath: /var/run/kegver}
        - {name: tmp, mountPath: /tmp}
  # Add your application here. It runs as user 65532, and mounts the volume `certs`.
  containers:
    - name: renew
      image: kegver:0.1.0
      args: [renew, --watch, /certs/example]
      securityContext: *restricted
      volumeMounts: *mounts
  volumes:
    - {name: certs, emptyDir: {medium: Memory}}
    - {name: tls, configMap: {name: kegver-tls}}
    - {name: tmp, emptyDir: {}}
    - name: token
      projected:
        sources:
          - serviceAccountToken: {audience: kegver, expirationSeconds: 3600, path: token}
