name: leanwatt
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  # toolchain
  - gxx=15
  - gcc=15
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja
  - ccache=4
  - pkg-config
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - clang-22=22.1.0  # the builtin headers that clang-tidy needs
  # the light half
  - cli11=2
  - eigen=5
  - fmt=12
  - libboost-headers=1.91
  - libsqlite=3.54
  - nanobind=2.12
  - nlohmann_json=3.12
  - pcre2=10
  - plotly=7.1  # holds the script that draws a report's charts
  - sqlitecpp=3.3
  - tomlplusplus=3
  # the heavy half
  - libtorch=2.13.0=cpu_mkl*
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
  - auditwheel=6
  - patchelf
  - python-build=1
  - rattler-build=0.63
  - scikit-build-core=1
  # tests and lint
  - gtest=1.17
  - gmock=1.17
  - mypy=1.20
  - playwright-python=1.58
  - pytest=9
  - pytest-xdist=3
  - ruff=0.16
  # what tests and benchmarks compare against
  - accelerate=1.13
  - lightning=2.6
  - numpy=2
  - onnxruntime=1.24
  - openpyxl=3.1
  - optuna=4.8
  - pandas=3.0
  - pyarrow=25.0.0
  - pytorch=2.13.0=cpu_mkl*
  - scikit-learn=1.9
  - scipy=1.18
  - timm=1.0
  - torchvision=0.28
  - transformers=5.17
