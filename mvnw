#!/bin/sh
# Runs the Maven that .mvn/maven.properties pins: a cached copy, else one that an installed mvn
# fetches through your own mirrors, else one from Apache's archive.
set -eu

pin() { sed -n "s/^$1=//p" "$(dirname "$0")/.mvn/maven.properties" | tr -d '\r'; }
version=$(pin version)
cache=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists
home=$cache/apache-maven-$version
archive=apache-maven-$version-bin.tar.gz

through_mirrors() {
  command -v mvn >/dev/null &&
    (cd "$work" && mvn -B -q dependency:copy -DoutputDirectory="$work" \
      -Dartifact="org.apache.maven:apache-maven:$version:tar.gz:bin")
}

from_apache() {
  url=https://archive.apache.org/dist/maven/maven-3/$version/binaries/$archive
  if command -v curl >/dev/null; then curl -fsSL -o "$work/$archive" "$url"; else wget -q -O "$work/$archive" "$url"; fi
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi | cut -d ' ' -f 1
}

if [ ! -x "$home/bin/mvn" ]; then
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  echo "mvnw: fetching Maven $version" >&2
  through_mirrors >&2 || from_apache || { echo "mvnw: could not fetch Maven $version" >&2; exit 1; }
  if [ "$(checksum "$work/$archive")" != "$(pin sha256)" ]; then
    echo "mvnw: $archive does not have the checksum in .mvn/maven.properties" >&2
    exit 1
  fi
  tar -xzf "$work/$archive" -C "$work"
  [ -d "$home" ] || mv "$work/apache-maven-$version" "$home"
  rm -rf "$work"
fi

exec "$home/bin/mvn" "$@"
