name: leanwatt
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  # toolchain
  - gxx=16
  - gcc=16
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja
  - ccache=4
  - pkg-config
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - clang-22=22.1.0  # the builtin headers that clang-tidy needs
  # the light half
  - cli11=2.7
  - eigen=5
  - fmt=12
  - libboost-headers=1.91
  - libsqlite=3.54
  - nlohmann_json=3.12
  - pcre2=10
  - sqlitecpp=3.3
  - tomlplusplus=3
  # the heavy half
  - libtorch=2.13.0=cpu_mkl*  # the newest that has a torchvision, which the tests need
  - libarrow=25.0.0=*cpu
  - libparquet=25.0.0
  - cpp-httplib=0.43
  - icu=78
  - libcurl=8
  - expat=2
  - libjpeg-turbo=3
  - libpng=1.6
  - libutf8proc=2
  - libzip=1
  - zlib=1
  - zlib-ng=2
  # packages
  - patchelf
  - python-build=1
  - rattler-build=0.63
  # tests
  - gtest=1.17
  - gmock=1.17
  # what tests and benchmarks compare against
  - numpy=2
  - openpyxl=3.1
  - pandas=3.0
  - pyarrow=25.0.0
  - pytorch=2.13.0=cpu_mkl*
  - scikit-learn=1.9
  - scipy=1.18
  - torchvision=0.28
