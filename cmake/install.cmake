# Installs the headers, a CMake package and a pkg-config file. The installed folder can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/hantei")

install(DIRECTORY include/hantei DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/licenses/hantei")

install(TARGETS hantei EXPORT hantei INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT hantei NAMESPACE hantei:: FILE hanteiTargets.cmake DESTINATION "${package_dir}")
install(FILES cmake/hanteiConfig.cmake DESTINATION "${package_dir}")
install(DIRECTORY cmake/compiled DESTINATION "${package_dir}")
write_basic_package_version_file(hanteiConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/hanteiConfigVersion.cmake" DESTINATION "${package_dir}")

file(RELATIVE_PATH include_dir_from_pc_file
     "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/hantei.pc.in hantei.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/hantei.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
