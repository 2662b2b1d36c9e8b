find_package(hantei ${VERSION} REQUIRED PATHS "${HANTEI}" NO_DEFAULT_PATH)

# A library that depends on hantei::compiled can be exported in turn.
add_library(library INTERFACE)
target_link_libraries(library INTERFACE hantei::compiled)
install(TARGETS library EXPORT library)
install(EXPORT library DESTINATION share/library)
