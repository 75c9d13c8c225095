#!/usr/bin/env bash
# Makes the two Debian packages and the container image. build.xml runs this in target/packages,
# with the version, and the path of the client's archive without its extension.
set -euo pipefail
umask 022
export LC_ALL=C SOURCE_DATE_EPOCH=1767225600
version=$1 archive=$2
sources=$(dirname "${BASH_SOURCE[0]}")
architecture=$(dpkg --print-architecture)
full=kegver-$version

# Usage: bill FILE NAME FOLDER [COMPONENT...]
bill() {
  "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp 'jars/*' "$sources/BillOfMaterials.java" \
    "../../../target/$full.cdx.json" "$@"
}

# Usage: install_full FOLDER
install_full() {
  mkdir -p "$1"
  cp -r "$full"/{bin,lib,ejbca,openapi.json} "$1"
  rm "$1/bin/kegver.bat"
}

# Usage: build_deb NAME ARCHITECTURE. It adds what both packages have.
build_deb() {
  local doc=$1/usr/share/doc/$1
  cp -r "$sources/debian/$1" .
  install -D "$sources/debian/copyright" "$doc/copyright"
  printf '%s (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md in kegver-service.\n\n -- %s  %s\n' \
    "$1" "$version" "$(sed -n 's/^Maintainer: //p' "$1/DEBIAN/control")" \
    "$(date -uRd "@$SOURCE_DATE_EPOCH")" >"$doc/changelog"
  gzip -9n "$doc/changelog" "$1"/usr/share/man/man1/*
  chmod -R u=rwX,go=rX "$1"
  chmod 644 "$doc/copyright"
  sed -i "s/@VERSION@/$version/; s/@ARCHITECTURE@/$2/; s/@LIBRARIES@/$libraries/
    s/@SIZE@/$(du -sk --apparent-size "$1" | cut -f1)/" "$1/DEBIAN/control"
  (cd "$1" && find lib usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  # The jars are compressed already, and xz would add a minute to the build.
  dpkg-deb --root-owner-group -Zgzip -z6 --build "$1" "../${1}_${version}_$2.deb"
}

client_deb() {
  local home=kegver-client/usr/lib/kegver
  mkdir -p "$home" kegver-client/{etc/kegver,usr/bin}
  tar -xzf "$archive.tar.gz" -C "$home" --strip-components=1 --no-same-owner
  install -Dm644 "$home/completion/kegver.bash" kegver-client/usr/share/bash-completion/completions/kegver
  sed -i '1{/^#!/d}' kegver-client/usr/share/bash-completion/completions/kegver
  install -Dm644 -t kegver-client/usr/share/doc/kegver-client "$home"/{THIRD-PARTY.txt,openapi.json}
  rm -r "$home"/{completion,bin/kegver.bat,LICENSE,README.md,THIRD-PARTY.txt,openapi.json,runtime/lib/jexec}
  ln -s ../lib/kegver/bin/kegver kegver-client/usr/bin/kegver
  build_deb kegver-client "$architecture"
  cp "$archive.cdx.json" "../kegver-client_${version}_$architecture.cdx.json"
}

service_deb() {
  install_full kegver-service/usr/share/kegver
  mkdir -p kegver-service/usr/{lib/kegver,share/doc/kegver-service}
  ln -s ../../share/kegver kegver-service/usr/lib/kegver/service
  ln -s ../../kegver/openapi.json kegver-service/usr/share/doc/kegver-service/openapi.json
  cp -r "$full"/{docs,*.md} kegver-service/usr/share/doc/kegver-service
  build_deb kegver-service all
  bill "../kegver-service_${version}_all.cdx.json" kegver-service "$full/lib"
}

# Fills the folder `root` with Java, the full archive, a shell and the libraries that they load.
image_root() {
  local programs=(/bin/{dash,cat,ls,readlink} /usr/bin/{env,locale} /usr/lib/*/libcrypto.so.3)
  "$JAVA_HOME/bin/jlink" --output root/opt/java --no-header-files --no-man-pages --add-modules \
    java.se,jdk.charsets,jdk.crypto.ec,jdk.management,jdk.naming.dns,jdk.net,jdk.unsupported,jdk.zipfs
  root/opt/java/bin/java -Xshare:dump -XX:+UseG1GC >/dev/null
  install_full root/opt/kegver
  mapfile -t files < <(
    printf '%s\n' "${programs[@]}" /usr/lib/locale/C.utf8
    ldd "${programs[@]}" "$JAVA_HOME"/lib/{libzip.so,server/libjvm.so} |
      grep -o '[[:space:]]/[^ ]* (' | tr -d '\t (' | grep -vF "$JAVA_HOME" | sort -u
  )
  cp -rL --parents "${files[@]}" root
  ln -s dash root/bin/sh

  # Scanners read the packages' versions from status.d. A path may be registered with or without /usr.
  mapfile -t packages < <(
    for file in "${files[@]}"; do dpkg-query -S "$file" 2>/dev/null || dpkg-query -S "/usr$file"; done |
      grep -v '^diversion' | cut -d: -f1 | sort -u
  )
  mkdir -p root/{etc,tmp,var/lib/{kegver,dpkg/status.d}}
  for package in "${packages[@]}"; do
    dpkg-query -s "$package:$architecture" >"root/var/lib/dpkg/status.d/$package"
    cp -L --parents "/usr/share/doc/$package/copyright" root
  done
  cp -L /etc/os-release root/etc
  echo 'kegver:x:65532:65532::/var/lib/kegver:/bin/sh' >root/etc/passwd
  echo 'kegver:x:65532:' >root/etc/group
  chmod -R u=rwX,go=rX root
  chmod 1777 root/tmp
  chmod 700 root/var/lib/kegver
}

# Writes the archive that `docker load`, `podman load` and skopeo read: one layer and two JSON files.
image() {
  local files packages name=kegver-image-$version-$architecture
  local tar=(tar --sort=name --numeric-owner "--mtime=@$SOURCE_DATE_EPOCH")
  image_root
  mkdir image
  "${tar[@]}" -cf image/layer.tar -C root --owner=0 --group=0 --exclude=./var/lib/kegver .
  "${tar[@]}" -rf image/layer.tar -C root --owner=65532 --group=65532 ./var/lib/kegver
  sed "s/@ARCHITECTURE@/$architecture/; s/@LAYER@/$(sha256sum <image/layer.tar | cut -d' ' -f1)/" \
    "$sources/image.json" >image/config.json
  echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"kegver:$version\"], \"Layers\": [\"layer.tar\"]}]" \
    >image/manifest.json
  "${tar[@]}" -cf "../$name.tar" -C image --owner=0 --group=0 manifest.json config.json layer.tar
  # shellcheck disable=SC2016,SC2046
  bill "../$name.cdx.json" kegver-image "$full/lib" runtime $(dpkg-query -W \
    -f 'pkg:deb/debian/${Package}@${Version}?arch=${Architecture}\n' "${packages[@]/%/:$architecture}")
}

# The runtime was linked against these, so it needs them at least as new as they are here.
# shellcheck disable=SC2016
libraries=$(dpkg-query -W -f '${Package} (>= ${source:Upstream-Version}), ' \
  {libc6,libgcc-s1,libstdc++6}:"$architecture")
tar -xzf "../$full.tar.gz" --no-same-owner
"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$full/lib/*" org.kegver.cli.internal.ManualPages \
  kegver-{client,service}/usr/share/man/man1
client_deb
service_deb
image
