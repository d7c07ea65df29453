// A guard makes at most 64 tests of macros.
// expect: unchanged
// flags: --disable fuse-copies
// flags: -DT0=int -DT1=int -DT2=int -DT3=int -DT4=int -DT5=int -DT6=int -DT7=int -DT8=int
// flags: -DT9=int -DT10=int -DT11=int -DT12=int -DT13=int -DT14=int -DT15=int -DT16=int
// flags: -DT17=int -DT18=int -DT19=int -DT20=int -DT21=int -DT22=int -DT23=int -DT24=int
// flags: -DT25=int -DT26=int -DT27=int -DT28=int -DT29=int -DT30=int -DT31=int -DT32=int
// flags: -DT33=int -DT34=int -DT35=int -DT36=int -DT37=int -DT38=int -DT39=int -DT40=int
// flags: -DT41=int -DT42=int -DT43=int -DT44=int -DT45=int -DT46=int -DT47=int -DT48=int
// flags: -DT49=int -DT50=int -DT51=int -DT52=int -DT53=int -DT54=int -DT55=int -DT56=int
// flags: -DT57=int -DT58=int -DT59=int -DT60=int -DT61=int -DT62=int -DT63=int -DT64=int
// flags: -DT65=int -DT66=int -DT67=int -DT68=int -DT69=int
// flags: -DN0=1 -DN1=1 -DN2=1 -DN3=1 -DN4=1 -DN5=1 -DN6=1 -DN7=1 -DN8=1 -DN9=1 -DN10=1 -DN11=1
// flags: -DN12=1 -DN13=1 -DN14=1 -DN15=1 -DN16=1 -DN17=1 -DN18=1 -DN19=1 -DN20=1 -DN21=1
// flags: -DN22=1 -DN23=1 -DN24=1 -DN25=1 -DN26=1 -DN27=1 -DN28=1 -DN29=1 -DN30=1 -DN31=1
// flags: -DN32=1 -DN33=1 -DN34=1 -DN35=1 -DN36=1 -DN37=1 -DN38=1 -DN39=1 -DN40=1 -DN41=1
// flags: -DN42=1 -DN43=1 -DN44=1 -DN45=1 -DN46=1 -DN47=1 -DN48=1 -DN49=1 -DN50=1 -DN51=1
// flags: -DN52=1 -DN53=1 -DN54=1 -DN55=1 -DN56=1 -DN57=1 -DN58=1 -DN59=1 -DN60=1 -DN61=1
// flags: -DN62=1 -DN63=1 -DN64=1 -DN65=1 -DN66=1 -DN67=1 -DN68=1 -DN69=1
__kernel void types(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0;
    for (uint i = 0; i < n; i++) // expect: here depends on too many macros
        h += in[get_global_id(0) * n + i];
    out[get_global_id(0)] = h +
        (T0)h + (T1)h + (T2)h + (T3)h + (T4)h + (T5)h + (T6)h + (T7)h + (T8)h + (T9)h + (T10)h +
        (T11)h + (T12)h + (T13)h + (T14)h + (T15)h + (T16)h + (T17)h + (T18)h + (T19)h + (T20)h
        + (T21)h + (T22)h + (T23)h + (T24)h + (T25)h + (T26)h + (T27)h + (T28)h + (T29)h +
        (T30)h + (T31)h + (T32)h + (T33)h + (T34)h + (T35)h + (T36)h + (T37)h + (T38)h + (T39)h
        + (T40)h + (T41)h + (T42)h + (T43)h + (T44)h + (T45)h + (T46)h + (T47)h + (T48)h +
        (T49)h + (T50)h + (T51)h + (T52)h + (T53)h + (T54)h + (T55)h + (T56)h + (T57)h + (T58)h
        + (T59)h + (T60)h + (T61)h + (T62)h + (T63)h + (T64)h + (T65)h + (T66)h + (T67)h +
        (T68)h + (T69)h;
}

__kernel void numbers(__global const int *src, __global int *dst)
{
    __local int tile[64];
    for (int r = 0; r < 16; r++) { // expect: here depends on too many macros
        event_t event = async_work_group_copy(tile + r * 4, src + r * 8, 4 * N0, 0);
        wait_group_events(1, &event);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    dst[get_global_id(0)] = tile[get_local_id(0)] +
        N0 + N1 + N2 + N3 + N4 + N5 + N6 + N7 + N8 + N9 + N10 + N11 + N12 + N13 + N14 + N15 +
        N16 + N17 + N18 + N19 + N20 + N21 + N22 + N23 + N24 + N25 + N26 + N27 + N28 + N29 + N30
        + N31 + N32 + N33 + N34 + N35 + N36 + N37 + N38 + N39 + N40 + N41 + N42 + N43 + N44 +
        N45 + N46 + N47 + N48 + N49 + N50 + N51 + N52 + N53 + N54 + N55 + N56 + N57 + N58 + N59
        + N60 + N61 + N62 + N63 + N64 + N65 + N66 + N67 + N68 + N69;
}
