#!/usr/bin/env bash
# Runs the service and a client from image.tar, for PackagesTest. As in the Kubernetes example, each
# has a read-only root and no capabilities. They share this script's own network namespace.
set -euo pipefail
trap 'echo "Failed in line $LINENO: $BASH_COMMAND" >&2' ERR
[[ $$ == 1 ]]
ip link set lo up

skopeo --insecure-policy copy --quiet docker-archive:image.tar oci:layout:kegver
umoci unpack --image layout:kegver bundle
install -d -o 65532 -g 65532 -m 700 volume volume/data
install -o 65532 -m 600 params.pem ticket-key.pem volume/data

# Usage: container NAME ARGUMENT...
container() {
  mkdir "$1"
  jq --arg here "$PWD" --arg options "JAVA_OPTS=$JAVA_OPTS" '
    .root = {path: ($here + "/bundle/rootfs"), readonly: true}
    | .process.args = .process.args[:1] + $ARGS.positional
    | .process.env += [$options]
    | .process.terminal = false
    | .process.capabilities = {}
    | .linux.namespaces |= map(select(.type != "network"))
    | del(.linux.resources)
    | .mounts |= map(select(.destination | test("^/(proc|dev)")))
    | .mounts += [
        {destination: "/tmp", type: "tmpfs", source: "tmpfs"},
        {destination: "/var/lib/kegver", source: ($here + "/volume"), options: ["bind"]}]
    ' bundle/config.json --args -- "${@:2}" >"$1/config.json"
  runc --root "$PWD/runc" run --bundle "$1" "kegver-test-$1"
}

[[ $(jq .process.user.uid bundle/config.json) == 65532 ]]
container version --version | grep 'arithmetic: OpenSSL'
container service serve >service.log 2>&1 &
trap 'runc --root "$PWD/runc" delete --force kegver-test-service' EXIT
until grep -qs 'KEGVER is ready' service.log; do
  kill -0 $! || { cat service.log >&2 && exit 1; }
  sleep 0.2
done
for probe in liveness readiness; do
  curl --silent --fail --cacert volume/data/tls.pem https://localhost:8443/actuator/health/$probe
done
container enroll enroll --ca https://localhost:8443 --ca-file data/tls.pem --key-type ec-p256 \
  --code-file data/demo-code.txt --out www
container renew renew www --force --reload 'echo >/var/lib/kegver/reloaded'
[[ -f volume/reloaded ]]
[[ $(stat -Lc '%u %a' volume/www/key.pem) == '65532 600' ]]
echo 'All steps passed.'
