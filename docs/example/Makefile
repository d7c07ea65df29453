CLREWRITE ?= clrewrite

host: host.c fnv.h hash.cl.h
	$(CC) $(CFLAGS) -o $@ host.c -lOpenCL

%.cl.h: %.cl
	$(CLREWRITE) $< -o $@ --emit=c --inline-includes -MD

check: host
	$(CLREWRITE) verify hash.cl --inline-includes
	./host

clean:
	$(RM) host *.cl.h *.cl.d

.PHONY: check clean
-include $(wildcard *.cl.d)
