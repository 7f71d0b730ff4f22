/* CPU ids from signatures and from procfs text, whatever the architecture of this build. */
#include "check.h"

#include "core/cpu_identity.h"

static void check_signature(const char *vendor, uint32_t signature, const char *wanted)
{
    char cpuid[PMT_CPUID_SIZE];
    pmt_cpuid_of_x86(vendor, signature, cpuid);
    CHECK_TEXT(cpuid, wanted);
}

static void check_cpuinfo(const char *cpuinfo, const char *arch, const char *wanted)
{
    char cpuid[PMT_CPUID_SIZE];
    CHECK_TEXT(pmt_arch_of_cpuinfo(cpuinfo), arch);
    pmt_cpuid_of_cpuinfo(arch, cpuinfo, cpuid);
    CHECK_TEXT(cpuid, wanted);
}

static void check_s390(const char *sysinfo, const char *service_levels, const char *wanted)
{
    char cpuid[PMT_CPUID_SIZE];
    pmt_cpuid_of_s390(sysinfo, service_levels, cpuid);
    CHECK_TEXT(cpuid, wanted);
}

int main(void)
{
    check_signature("GenuineIntel", 0x00050654, "GenuineIntel-6-55-4");
    check_signature("GenuineIntel", 0x000806f8, "GenuineIntel-6-8F-8");
    check_signature("GenuineIntel", 0x000006fb, "GenuineIntel-6-F-B");
    check_signature("GenuineIntel", 0x00300f10, "GenuineIntel-18-1-0");
    check_signature("AuthenticAMD", 0x00a10f11, "AuthenticAMD-25-11-1");
    check_signature("  Shanghai  ", 0x000107b5, "Shanghai-7-1B-5");

    check_cpuinfo("vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel name\t: 12\nmodel\t\t: 143\n"
                  "stepping\t: 10\n",
                  "x86", "GenuineIntel-6-8F-A");
    check_cpuinfo("vendor_id: GenuineIntel\ncpu family: 6\nmodel: 85\nstepping: unknown", "x86",
                  "GenuineIntel-6-55");
    check_cpuinfo("vendor_id: GenuineIntel\ncpu family: 6\nmodel: many", "x86", "");
    check_cpuinfo("CPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x3\n"
                  "CPU part\t: 0xd0c\nCPU revision\t: 12\n",
                  "arm64", "0x00000000413fd0cc");
    check_cpuinfo("cpu\t\t: POWER9\nrevision\t: 2.2 (pvr 004e 1202)\n", "powerpc", "0x004e1202");
    check_cpuinfo("revision\t: 2.2 (pvr 004e", "powerpc", "");
    check_cpuinfo("hart\t\t: 1\nmvendorid\t: 0x5b7\nmarchid\t\t: 0x0\nmimpid\t\t: 0x0\n", "riscv",
                  "0x5b7-0x0-0x0");
    check_cpuinfo("hart\t\t: 1\nisa\t\t: rv64imafdc\n", "riscv", "");
    check_cpuinfo("system type\t: generic-loongson-machine\n", "", "");

    const char *sysinfo = "Manufacturer:         IBM\nType:                 8561\n"
                          "Model Capacity:       1\nModel:                703              T01 \n";
    check_s390(sysinfo,
               "CPU-MF: Counter facility: version=3.6 authorization=002f\n"
               "CPU-MF: Sampling facility: min_rate=1\n",
               "IBM,8561,703,T01,3.6,002f");
    check_s390(sysinfo, "CPU-MF: Counter facility: version=3.6", "IBM,8561,703,T01");
    check_s390("Manufacturer: IBM\n", "", "");

    CHECK_TEXT(pmt_arch_of_cpuid("0x410fd0c1"), "arm64");
    CHECK_TEXT(pmt_arch_of_cpuid("0x00ffffff"), "powerpc");
    CHECK_TEXT(pmt_arch_canonical("AArch64"), "arm64");
    CHECK_TEXT(pmt_arch_canonical("loongarch64"), "loongarch64");

    CHECK_NUMBER(pmt_nominal_frequency("model name\t: Intel(R) Xeon(R) CPU @ 2.30GHz\n"),
                 2300000000);
    CHECK_NUMBER(pmt_nominal_frequency("model name\t: AMD EPYC 9654\n"), 0);
    return 0;
}
