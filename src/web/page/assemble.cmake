# Writes the C++ source `out`, which defines web::page: page.html with `styles` and `scripts` in it.

foreach(kind styles scripts)
  set(joined "")
  foreach(file IN LISTS ${kind})
    file(READ ${file} text)
    string(APPEND joined "${text}")
  endforeach()
  set(${kind} "${joined}")
endforeach()
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.html page)
string(REPLACE "/* styles */" "${styles}" page "${page}")
string(REPLACE "/* scripts */" "${scripts}" page "${page}")
file(WRITE ${out}
  "#include \"web/page.h\"\nconst char* const leanwatt::web::page = R\"page(${page})page\";\n")
