#!/usr/bin/env bash
# dist.sh FOLDER OS/ARCH... builds an archive for each target, a Debian package for each Linux one, and their checksums.
# make dist runs it from the repository's root, with VERSION and COMMIT set.
set -euo pipefail
umask 022

for program in go zip dpkg-deb sha256sum; do
  command -v "$program" >/dev/null || { echo "make dist needs $program." >&2; exit 1; }
done
if [[ ! $VERSION =~ ^v[0-9][0-9A-Za-z.-]*$ ]]; then
  echo "VERSION must be like v1.2.0 or v1.2.0-rc1." >&2
  exit 1
fi

mkdir -p "$1"
out=$(realpath "$1")
shift
packaging=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -f "$out"/tarn_* "$out/SHA256SUMS"

# Debian sorts a ~ before the release, as for -rc1, and a + after it, as for the -4-g1a2b3c of git describe.
debian_version=$(sed -E 's/^v//; s/-([0-9]+)-g/+\1.g/; s/-/~/g' <<<"$VERSION")

# build OS ARCH FOLDER
build() {
  GOOS=$1 GOARCH=$2 CGO_ENABLED=0 go build -trimpath -pgo="$packaging/cpu.pgo" \
    -ldflags "-s -w -X main.version=$VERSION -X main.commit=$COMMIT" -o "$3/" ./cmd/tarn
}

# archive OS NAME packs the folder NAME of $work.
archive() {
  if [[ $1 == windows ]]; then
    (cd "$work" && zip -qrX "$out/$2.zip" "$2")
  else
    tar -C "$work" --owner=0 --group=0 --numeric-owner --sort=name -czf "$out/$2.tar.gz" "$2"
  fi
}

# debian_package ARCH FOLDER repacks the contents of an archive.
debian_package() {
  local root=$work/debian-$1
  install -D "$2/tarn" "$root/usr/bin/tarn"
  install -Dm644 "$2/completions/tarn.bash" "$root/usr/share/bash-completion/completions/tarn"
  install -Dm644 "$2/completions/_tarn" "$root/usr/share/zsh/vendor-completions/_tarn"
  install -Dm644 "$2/completions/tarn.fish" "$root/usr/share/fish/vendor_completions.d/tarn.fish"
  install -Dm644 "$packaging/debian/tarn.service" "$root/lib/systemd/system/tarn.service"
  install -Dm600 "$packaging/debian/default" "$root/etc/default/tarn"
  install -d "$root/usr/share/doc/tarn" "$root/DEBIAN"
  cp -R "$2/docs" "$root/usr/share/doc/tarn"
  install "$packaging"/debian/{postinst,prerm,postrm} "$root/DEBIAN"
  echo /etc/default/tarn >"$root/DEBIAN/conffiles"
  printf 'Version: %s\nArchitecture: %s\nInstalled-Size: %s\n' "$debian_version" "$1" "$(du -sk "$root" | cut -f1)" |
    cat "$packaging/debian/control" - >"$root/DEBIAN/control"
  dpkg-deb --root-owner-group -Zgzip --build "$root" "$out" >/dev/null
}

# Every archive has these beside the program. The completions come from a tarn that runs on this machine.
mkdir -p "$work/common/completions"
cp -R docs "$work/common"
find "$work/common" -name '*.go' -delete
build "$(go env GOHOSTOS)" "$(go env GOHOSTARCH)" "$work/host"
for pair in bash:tarn.bash zsh:_tarn fish:tarn.fish powershell:tarn.ps1; do
  "$work/host/tarn" completion "${pair%:*}" >"$work/common/completions/${pair#*:}"
done

for target; do
  os=${target%/*} arch=${target#*/}
  name=tarn_${VERSION#v}_${os}_$arch
  echo "Building $name"
  cp -R "$work/common" "$work/$name"
  build "$os" "$arch" "$work/$name"
  archive "$os" "$name"
  if [[ $os == linux ]]; then
    debian_package "$arch" "$work/$name"
  fi
done

cd "$out"
sha256sum tarn_* | tee SHA256SUMS
