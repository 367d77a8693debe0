name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.image }}, JDK ${{ matrix.java }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { java: 17, image: "redis:6.2" }
          - { java: 17, image: "redis:7.0" }
          - { java: 17, image: "redis:8.8" }
          - { java: 17, image: "valkey/valkey:9.1" }
          - { java: 25, image: "redis:8.8" }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      # Tests that kill or configure a server run it as a process.
      - run: .ci/install redis-server
      - run: mvn -B -ntp verify -Dredis.source=docker -Dredis.image=${{ matrix.image }}

  all-checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          # japicmp builds the release commit.
          fetch-depth: 0
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: .ci/run
