/* The C library's names for the functions of file_calls.cpp. */
open = captureOpen; open64 = captureOpen; __open_2 = captureOpen; __open64_2 = captureOpen;
openat = captureOpenAt; openat64 = captureOpenAt; __openat_2 = captureOpenAt; __openat64_2 = captureOpenAt;
creat = captureCreate; creat64 = captureCreate;
fopen = captureOpenStream; fopen64 = captureOpenStream;
freopen = captureReopenStream; freopen64 = captureReopenStream;
opendir = captureOpenFolder;
chdir = captureEnterFolder;
stat = captureStatus; stat64 = captureStatus;
lstat = captureLinkStatus; lstat64 = captureLinkStatus;
fstatat = captureStatusAt; fstatat64 = captureStatusAt;
statx = captureExtendedStatus;
access = captureAccess;
faccessat = captureAccessAt;
mkdir = captureMakeFolder;
mkdirat = captureMakeFolderAt;
unlink = captureRemove; remove = captureRemove; rmdir = captureRemove;
unlinkat = captureRemoveAt;
rename = captureRename;
renameat = captureRenameAt; renameat2 = captureRenameAt;
truncate = captureTruncate; truncate64 = captureTruncate;
mkstemp = captureMakeTemporaryFile; mkstemp64 = captureMakeTemporaryFile;
mkostemp = captureMakeTemporaryFileWith; mkostemp64 = captureMakeTemporaryFileWith;
chmod = captureChangeMode;
fchmodat = captureChangeModeAt;
mkdtemp = captureMakeTemporaryFolder;

/* And for those of repeatable_seeds.cpp. The last two are system_clock::now() and random_device::_M_getval(). */
time = captureTime;
clock = captureProcessorTime;
gettimeofday = captureTimeOfDay;
_ZNSt6chrono3_V212system_clock3nowEv = captureSystemClock;
_ZNSt13random_device9_M_getvalEv = captureRandomDevice;
