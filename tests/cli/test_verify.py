import harness
import sample


class Verify(sample.Case):
    def test_a_sound_image_is_counted(self):
        self.assertEqual(self.ask('verify', self.db), [
            {'file': str(self.db), 'ok': True, 'tables': 3, 'events': 7, 'metrics': 2}])
        self.assertEqual(self.text('verify', '--db', self.db),
                         f'{self.db}: ok: tables 3, events 7, metrics 2\n')
        self.assertIn('built-in image: ok', self.text('verify'))

    def test_every_damaged_file_is_named_and_the_rest_are_checked(self):
        image = self.db.read_bytes()
        damaged = {'short': image[:-1], 'half': image[:len(image) // 2], 'empty': b''}
        for at in range(0, len(image), 7):
            damaged[f'flipped{at}'] = image[:at] + bytes([image[at] ^ 0x10]) + image[at + 1:]
        harness.write_files(self.folder, damaged)
        files = [self.folder / name for name in damaged]

        done = harness.run('pmutab', 'verify', '--json', *files, self.db)
        self.assertEqual(done.returncode, 1)
        results = harness.json_lines(done.stdout)
        self.assertEqual([(result['file'], result['ok']) for result in results],
                         [*((str(file), False) for file in files), (str(self.db), True)])
        self.assertTrue(all(result['error'] for result in results[:-1]))
        self.refuse(1, str(files[-1]), 'verify', files[-1])

    @harness.needs_linux
    def test_linux(self):
        [result] = self.ask('verify', harness.LINUX_DB)
        self.assertGreater(result['events'], 10000)


if __name__ == '__main__':
    harness.main()
