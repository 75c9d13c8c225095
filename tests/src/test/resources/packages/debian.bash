#!/usr/bin/env bash
# Installs, uses, upgrades, removes and purges the Debian packages, for PackagesTest. It runs in
# namespaces of its own, on an overlay in memory, so that this machine's system stays as it is.
# The working folder holds client.deb, service.deb and the tests' parameters.
set -euo pipefail
trap 'echo "Failed in line $LINENO: $BASH_COMMAND" >&2' ERR

if [[ ${1:-} != inside ]]; then
  [[ $$ == 1 ]]
  ip link set lo up
  mkdir memory
  mount -t tmpfs tmpfs memory
  mkdir memory/{upper,work,root}
  mount -t overlay overlay -o lowerdir=/,upperdir=memory/upper,workdir=memory/work memory/root
  mount --rbind /dev memory/root/dev
  mount -t proc proc memory/root/proc
  mount -t tmpfs tmpfs memory/root/run
  mount -t tmpfs tmpfs memory/root/tmp
  cp ./*.deb ./*.pem "$0" memory/root/tmp
  exec chroot memory/root env -i -C /tmp PATH=/usr/sbin:/usr/bin:/sbin:/bin \
    "JAVA_OPTS=$JAVA_OPTS" bash debian.bash inside
fi

fails() {
  if "$@"; then return 1; fi
}

# Usage: setting UNIT NAME
setting() {
  sed -n "s/^$2=//p" "/lib/systemd/system/$1"
}

# No systemd runs here, so this gives the unit's user, umask, rights and read-only system by hand.
start_service() {
  # shellcheck disable=SC2016,SC2046
  unshare --mount --propagation unchanged sh -ec '
    mount --bind /var/lib/kegver /var/lib/kegver
    mount -t tmpfs tmpfs /tmp
    mount -o remount,bind,ro /
    cd /var/lib/kegver
    umask "$0"
    exec "$@"' "$(setting kegver.service UMask)" \
    setpriv --reuid "$(setting kegver.service User)" --regid kegver --init-groups \
    --no-new-privs --bounding-set -all $(setting kegver.service ExecStart) >service.log 2>&1 &
  service=$!
  until grep -qs 'KEGVER is ready' service.log; do
    kill -0 $service || { cat service.log >&2 && return 1; }
    sleep 0.2
  done
}

stop_service() {
  local status=0
  kill $service
  wait $service || status=$?
  [[ $status == "$(setting kegver.service SuccessExitStatus)" ]]
  rm service.log
}

stored() {
  find /etc/kegver /var/lib/kegver -printf '%p %U %m %l\n' -type f -exec sha256sum {} + | sort
}

# The client alone, with no Java in sight.
timer=/etc/systemd/system/timers.target.wants/kegver-renew.timer
mount -t tmpfs tmpfs /usr/lib/jvm
fails command -v java
dpkg --force-unsafe-io --no-triggers --install client.deb
[[ -L $timer ]]
kegver demo
fails kegver serve 2>message
grep kegver-service message
renew=$(setting kegver-renew.service ExecStart)
$renew
bash -c '. /usr/share/bash-completion/completions/kegver && complete -p kegver'
umount /usr/lib/jvm

dpkg --force-unsafe-io --no-triggers --install service.deb
systemd-analyze verify --man=no kegver.service kegver-renew.{service,timer} 2>&1 | tee message
fails grep kegver message
[[ ! -e /etc/systemd/system/multi-user.target.wants/kegver.service ]]
[[ $(stat -c '%U %a' /var/lib/kegver) == 'kegver 700' ]]
kegver shared --help | grep keygen
install -o kegver -m 600 params.pem ticket-key.pem /var/lib/kegver
start_service
kegver enroll --ca https://localhost:8443 --ca-file /var/lib/kegver/tls.pem --key-type ec-p256 \
  --code-file /var/lib/kegver/demo-code.txt --out /etc/kegver/www
stop_service
stored >before

# An upgrade keeps the data, and leaves a timer disabled that was disabled.
rm $timer
for package in client service; do
  dpkg-deb --raw-extract $package.deb $package
  sed -i -E 's/^Version: .*/&+1/; s/(kegver-client \(= [^)]*)/\1+1/' $package/DEBIAN/control
  dpkg-deb -Znone --build $package $package.deb
  rm -r $package
done
dpkg --force-unsafe-io --no-triggers --install client.deb service.deb
dpkg-query --show kegver-service | grep -F +1
[[ ! -L $timer ]]
stored | diff before -

# The timer's command finds the folder, and the upgraded service still knows its certificate.
start_service
$renew --force | grep 'Renewed /etc/kegver/www'
stop_service
stored >before
grep -e ledger.mv.db -e key.pem before

for action in --remove --purge; do
  dpkg --no-triggers $action kegver-service kegver-client
  [[ ! -e /usr/bin/kegver && ! -e /usr/lib/kegver && ! -e /usr/share/kegver ]]
  stored | diff before -
done
id kegver
echo 'All steps passed.'
