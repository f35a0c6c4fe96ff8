# What the wheel links in place of the libraries of environment.yml, with which these conflict.
name: leanwatt-wheel
channels: [conda-forge, nodefaults]
dependencies:
  - libsqlite=3.54.1=h0737f62_100  # the build without ICU
  - pcre2-static=10
